/* unnest.h - rows on their way to PostgreSQL, as one array for each column of an `unnest`. */
#pragma once
#include "store/db.h"

enum { SCG_MAX_UNNEST_WIDTH = 8 };

/* Start from {0}, under g_auto. */
typedef struct {
    GString *arrays[SCG_MAX_UNNEST_WIDTH];
    int width;
    size_t rows;
} ScgUnnest;

void scg_unnest_clear(ScgUnnest *unnest);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ScgUnnest, scg_unnest_clear)

/* Every row has the same width. */
void scg_unnest_add_row(ScgUnnest *unnest, ScgArgs row);

/* Runs `sql` with `first` as $1 and the columns as $2, $3... With no rows it does nothing. */
G_GNUC_WARN_UNUSED_RESULT
bool scg_unnest_run(const ScgUnnest *unnest, ScgDb *db, const char *sql, gint64 first,
                    GError **error);
