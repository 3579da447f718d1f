#include "matcher/claims.h"

#include "store/columns.h"

struct ScgClaimBatch {
    ScgColumns columns;
    GHashTable *rows; /* by id: the claim's row in the columns and in `statuses`, plus one */
    PGresult *statuses;
};

/* A claim that has a belief is there already. The others go in order of id, so that two writers
 * cannot wait for each other. */
static const char STORE_CLAIMS[] =
    "WITH named AS MATERIALIZED ("
    "    SELECT *, (SELECT status FROM belief WHERE claim_id = given.id)"
    "    FROM unnest($1::uuid[], $2::int[], $3::text[], $4::text[])"
    "         WITH ORDINALITY given (id, lab_id, family, params, n)),"
    "added AS (INSERT INTO claim (id, lab_id, family, params)"
    "          SELECT id, lab_id, family, params FROM named WHERE status IS NULL"
    "          ORDER BY id ON CONFLICT DO NOTHING) "
    "SELECT status FROM named ORDER BY n";

ScgClaimBatch *scg_claim_batch_new(void)
{
    ScgClaimBatch *batch = g_new(ScgClaimBatch, 1);
    *batch = (ScgClaimBatch){scg_columns_new(4), g_hash_table_new(g_str_hash, g_str_equal), NULL};
    return batch;
}

void scg_claim_batch_free(ScgClaimBatch *batch)
{
    scg_columns_clear(&batch->columns);
    g_hash_table_unref(batch->rows);
    PQclear(batch->statuses);
    g_free(batch);
}

void scg_claim_batch_add(ScgClaimBatch *batch, const Scg__Claim *claim, gint64 lab_id)
{
    if (g_hash_table_contains(batch->rows, claim->id))
        return;
    g_hash_table_insert(batch->rows, claim->id,
                        GUINT_TO_POINTER(g_hash_table_size(batch->rows) + 1));
    scg_array_add_text(batch->columns.at[0], claim->id);
    scg_array_add_int(batch->columns.at[1], lab_id);
    scg_array_add_text(batch->columns.at[2], claim->family);
    scg_array_add_text(batch->columns.at[3], claim->params);
}

bool scg_claim_batch_store(ScgClaimBatch *batch, ScgDb *db, GError **error)
{
    if (scg_columns_are_empty(&batch->columns))
        return true;
    batch->statuses = scg_columns_query(db, STORE_CLAIMS, &batch->columns, error);
    return batch->statuses != NULL;
}

const char *scg_claim_batch_status(const ScgClaimBatch *batch, const Scg__Claim *claim)
{
    int row = GPOINTER_TO_INT(g_hash_table_lookup(batch->rows, claim->id));
    return scg_db_text(batch->statuses, row - 1, 0);
}
