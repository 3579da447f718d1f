/* migrate.h - brings a database's schema up to this program's. */
#pragma once
#include "store/db.h"

/* Applies, all or none and under a lock, the NNN_name.sql files of `folder` that the database has
 * not had. A database that has had later ones is refused with SCG_ERROR_CONFLICT. */
G_GNUC_WARN_UNUSED_RESULT
bool scg_db_migrate(ScgDb *db, const char *folder, GError **error);

typedef struct {
    int applied; /* 0 in a new database */
    int known;
} ScgSchema;

/* Reads the versions of the database and of the program, and likewise refuses a newer database. */
G_GNUC_WARN_UNUSED_RESULT
bool scg_db_schema(ScgDb *db, ScgSchema *schema, GError **error);
/* In the caller's transaction, which then has the lock: migrates no further than `version`. */
G_GNUC_WARN_UNUSED_RESULT
bool scg_db_migrate_to(ScgDb *db, int version, GError **error);
