#include "derived/batch.h"

void scg_batch_clear(ScgBatch *batch)
{
    for (int i = 0; i < batch->width; i++)
        g_string_free(batch->arrays[i], true);
    *batch = (ScgBatch){0};
}

void scg_batch_add_row(ScgBatch *batch, ScgArgs row)
{
    g_assert(row.count <= SCG_MAX_BATCH_WIDTH);
    while (batch->width < row.count)
        batch->arrays[batch->width++] = g_string_new(NULL);
    for (int i = 0; i < row.count; i++)
        scg_array_add_text(batch->arrays[i], row.values[i]);
    batch->rows++;
}

bool scg_batch_run(const ScgBatch *batch, ScgDb *db, const char *sql, gint64 first, GError **error)
{
    if (batch->rows == 0)
        return true;
    const char *values[SCG_MAX_BATCH_WIDTH + 1] = {SCG_INT(first)};
    for (int i = 0; i < batch->width; i++)
        values[i + 1] = scg_array_text(batch->arrays[i]);
    return scg_db_run(db, sql, (ScgArgs){values, batch->width + 1}, error);
}
