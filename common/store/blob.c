#include "store/blob.h"

#include <string.h>

bool scg_blob_put(ScgDb *db, const char *body, ScgHash *hash, GError **error)
{
    *hash = scg_hash(body, strlen(body));
    /* Looking first spares sending megabytes that are already there. */
    g_autoptr(PGresult) found =
        scg_db_query(db, "SELECT FROM blob WHERE hash = $1", SCG_ARGS(hash->text), error);
    if (found == NULL)
        return false;
    return PQntuples(found) > 0 ||
           scg_db_run(db, "INSERT INTO blob VALUES ($1, $2) ON CONFLICT DO NOTHING",
                      SCG_ARGS(hash->text, body), error);
}

char *scg_blob_get(ScgDb *db, const char *hash, GError **error)
{
    g_autoptr(PGresult) rows =
        scg_db_query(db, "SELECT body FROM blob WHERE hash = $1", SCG_ARGS(hash), error);
    if (rows == NULL)
        return NULL;
    if (PQntuples(rows) == 0)
        return scg_fail_null(error, SCG_ERROR_NOT_FOUND, "nothing is stored under \"%s\"", hash);
    return g_strdup(scg_db_text(rows, 0, 0));
}
