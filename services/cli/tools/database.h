/* database.h - a deployment's PostgreSQL, for the commands that work on it and not through a
 * gateway. */
#pragma once
#include "cli/command.h"
#include "store/db.h"
#include "supervisor/servers.h"

typedef struct {
    ScgDb *db;
    char *url;
    /* Where the local deployment is down, its private server runs for as long as this lives. */
    ScgServers *servers;
    ScgChild *postgres;
} ScgDatabase;

/* Parses a command line of --config and `arguments` other words, and connects. Only with
 * `may_create` is a private database made where there is none. */
ScgDatabase *scg_database_of_command(ScgCli *cli, int arguments, bool may_create, GError **error);
void scg_database_free(ScgDatabase *database);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScgDatabase, scg_database_free)

/* Fails unless the schema is this program's. */
G_GNUC_WARN_UNUSED_RESULT
bool scg_database_is_current(const ScgDatabase *database, GError **error);
