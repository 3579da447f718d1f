#include "store/blob.h"

#include "store/quota.h"

#include <string.h>

static bool put(ScgDb *db, gint64 account, const char *body, ScgHash *hash, gint64 *added,
                GError **error)
{
    size_t size = strlen(body);
    *hash = scg_hash(body, size);
    /* Looking first spares sending megabytes that are already there. */
    g_autoptr(PGresult) found =
        scg_db_query(db, "SELECT FROM blob WHERE hash = $1", SCG_ARGS(hash->text), error);
    if (found == NULL || PQntuples(found) > 0)
        return found != NULL;
    *added += (gint64)size;
    return (account == 0 || scg_quota_store(db, account, size, error)) &&
           scg_db_run(db, "INSERT INTO blob VALUES ($1, $2) ON CONFLICT DO NOTHING",
                      SCG_ARGS(hash->text, body), error);
}

bool scg_blob_put_for(ScgDb *db, gint64 account, const char *body, ScgHash *hash, GError **error)
{
    return put(db, account, body, hash, &(gint64){0}, error);
}

bool scg_blob_put_counted(ScgDb *db, const char *body, gint64 *added, GError **error)
{
    return put(db, 0, body, &(ScgHash){0}, added, error);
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
