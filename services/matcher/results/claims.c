#include "matcher/results/claims.h"

#include "store/columns.h"

struct ScgClaimBatch {
    ScgColumns columns;
    GHashTable *ids;
};

/* In order of id, so that two writers cannot wait for each other. */
static const char STORE_CLAIMS[] =
    "INSERT INTO claim (id, lab_id, family, params) "
    "SELECT * FROM unnest($1::uuid[], $2::int[], $3::text[], $4::text[]) "
    "ORDER BY 1 ON CONFLICT DO NOTHING";

ScgClaimBatch *scg_claim_batch_new(void)
{
    ScgClaimBatch *batch = g_new(ScgClaimBatch, 1);
    *batch = (ScgClaimBatch){scg_columns_new(4), g_hash_table_new(g_str_hash, g_str_equal)};
    return batch;
}

void scg_claim_batch_free(ScgClaimBatch *batch)
{
    scg_columns_clear(&batch->columns);
    g_hash_table_unref(batch->ids);
    g_free(batch);
}

void scg_claim_batch_add(ScgClaimBatch *batch, const Scg__Claim *claim, gint64 lab_id)
{
    if (!g_hash_table_add(batch->ids, claim->id))
        return;
    scg_array_add_text(batch->columns.at[0], claim->id);
    scg_array_add_int(batch->columns.at[1], lab_id);
    scg_array_add_text(batch->columns.at[2], claim->family);
    scg_array_add_text(batch->columns.at[3], claim->params);
}

bool scg_claim_batch_store(ScgClaimBatch *batch, ScgDb *db, GError **error)
{
    return scg_columns_run(db, STORE_CLAIMS, &batch->columns, error);
}
