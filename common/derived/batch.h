/* batch.h - rows on their way to PostgreSQL, as one array for each column of an `unnest`. */
#pragma once
#include "store/db.h"

enum { SCG_MAX_BATCH_WIDTH = 8 };

/* Start from {0}, under g_auto. */
typedef struct {
    GString *arrays[SCG_MAX_BATCH_WIDTH];
    int width;
    size_t rows;
} ScgBatch;

void scg_batch_clear(ScgBatch *batch);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ScgBatch, scg_batch_clear)

/* Every row has the same width. */
void scg_batch_add_row(ScgBatch *batch, ScgArgs row);

/* Runs `sql` with `first` as $1 and the columns as $2, $3... With no rows it does nothing. */
G_GNUC_WARN_UNUSED_RESULT
bool scg_batch_run(const ScgBatch *batch, ScgDb *db, const char *sql, gint64 first, GError **error);
