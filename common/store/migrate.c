#include "store/migrate.h"

#include <glob.h>

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(glob_t, globfree)

static const char PREPARE[] =
    "SET LOCAL statement_timeout = 0;"
    "SELECT pg_advisory_xact_lock(hashtext('scg migrations'));"
    "CREATE TABLE IF NOT EXISTS migration (version integer PRIMARY KEY,"
    "                                      applied_at timestamptz NOT NULL DEFAULT now())";

static bool apply(ScgDb *db, const char *path, gint64 version, GError **error)
{
    g_autofree char *sql = NULL;
    if (g_file_get_contents(path, &sql, NULL, error) && scg_db_script(db, sql, error) &&
        scg_db_run(db, "INSERT INTO migration VALUES ($1)", SCG_ARGS(SCG_INT(version)), error))
        return true;
    g_prefix_error(error, "could not apply \"%s\": ", path);
    return false;
}

bool scg_db_migrate(ScgDb *db, const char *folder, GError **error)
{
    g_autofree char *pattern = g_build_filename(folder, "[0-9][0-9][0-9]_*.sql", NULL);
    g_auto(glob_t) files = {0};
    if (glob(pattern, 0, NULL, &files) != 0)
        return scg_fail(error, SCG_ERROR_IO, "found no migrations in \"%s\"; install scg again",
                        folder);
    gint64 known = (gint64)files.gl_pathc;

    g_autoptr(ScgTransaction) transaction = scg_db_begin(db, error);
    if (transaction == NULL || !scg_db_script(db, PREPARE, error))
        return false;
    g_autoptr(PGresult) rows =
        scg_db_query(db, "SELECT max(version) FROM migration", SCG_NO_ARGS, error);
    if (rows == NULL)
        return false;
    gint64 applied = scg_db_int(rows, 0, 0);
    if (applied > known)
        return scg_fail(error, SCG_ERROR_CONFLICT,
                        "the database has schema %" G_GINT64_FORMAT
                        ", and this scg knows only %" G_GINT64_FORMAT "; upgrade scg",
                        applied, known);
    for (gint64 version = applied + 1; version <= known; version++)
        if (!apply(db, files.gl_pathv[version - 1], version, error))
            return false;
    return scg_transaction_commit(transaction, error);
}
