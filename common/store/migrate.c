#include "store/migrate.h"

#include "base/paths.h"

#include <glob.h>

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(glob_t, globfree)

static const char PREPARE[] =
    "SET LOCAL statement_timeout = 0;"
    "SELECT pg_advisory_xact_lock(hashtext('scg migrations'));"
    "CREATE TABLE IF NOT EXISTS migration (version integer PRIMARY KEY,"
    "                                      applied_at timestamptz NOT NULL DEFAULT now())";

static bool find_files(const char *folder, glob_t *files, GError **error)
{
    g_autofree char *pattern = g_build_filename(folder, "[0-9][0-9][0-9]_*.sql", NULL);
    return glob(pattern, 0, NULL, files) == 0 ||
           scg_fail(error, SCG_ERROR_IO, "found no migrations in \"%s\"; install scg again",
                    folder);
}

static bool read_schema(ScgDb *db, const glob_t *files, ScgSchema *schema, GError **error)
{
    g_autoptr(PGresult) rows =
        scg_db_query(db, "SELECT max(version) FROM migration", SCG_NO_ARGS, error);
    if (rows == NULL)
        return false;
    *schema = (ScgSchema){(int)scg_db_int(rows, 0, 0), (int)files->gl_pathc};
    return schema->applied <= schema->known ||
           scg_fail(error, SCG_ERROR_CONFLICT,
                    "the database has schema %d, and this scg knows only %d; upgrade scg",
                    schema->applied, schema->known);
}

static bool apply(ScgDb *db, const char *path, int version, GError **error)
{
    g_autofree char *sql = NULL;
    if (g_file_get_contents(path, &sql, NULL, error) && scg_db_script(db, sql, error) &&
        scg_db_run(db, "INSERT INTO migration VALUES ($1)", SCG_ARGS(SCG_INT(version)), error))
        return true;
    g_prefix_error(error, "could not apply \"%s\": ", path);
    return false;
}

static bool migrate(ScgDb *db, const char *folder, int last, GError **error)
{
    g_auto(glob_t) files = {0};
    ScgSchema schema;
    if (!find_files(folder, &files, error) || !scg_db_script(db, PREPARE, error) ||
        !read_schema(db, &files, &schema, error))
        return false;
    for (int version = schema.applied + 1; version <= MIN(last, schema.known); version++)
        if (!apply(db, files.gl_pathv[version - 1], version, error))
            return false;
    return true;
}

bool scg_db_migrate(ScgDb *db, const char *folder, GError **error)
{
    g_autoptr(ScgTransaction) transaction = scg_db_begin(db, error);
    return transaction != NULL && migrate(db, folder, G_MAXINT, error) &&
           scg_transaction_commit(transaction, error);
}

bool scg_db_migrate_to(ScgDb *db, int version, GError **error)
{
    g_autofree char *folder = scg_path_shared("migrations");
    return migrate(db, folder, version, error);
}

bool scg_db_schema(ScgDb *db, ScgSchema *schema, GError **error)
{
    g_autofree char *folder = scg_path_shared("migrations");
    g_auto(glob_t) files = {0};
    if (!find_files(folder, &files, error))
        return false;
    *schema = (ScgSchema){.known = (int)files.gl_pathc};
    g_autoptr(PGresult) table =
        scg_db_query(db, "SELECT to_regclass('migration') IS NULL", SCG_NO_ARGS, error);
    return table != NULL && (scg_db_bool(table, 0, 0) || read_schema(db, &files, schema, error));
}
