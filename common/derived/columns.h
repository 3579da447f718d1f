/* columns.h - rows on their way to PostgreSQL, as one array for each column of an `unnest`. */
#pragma once
#include "store/db.h"

enum { SCG_MAX_COLUMNS = 8 };

/* Start from {0}, under g_auto. */
typedef struct {
    GString *arrays[SCG_MAX_COLUMNS];
    int width;
    size_t rows;
} ScgColumns;

void scg_columns_clear(ScgColumns *columns);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ScgColumns, scg_columns_clear)

/* Every row has the same width. */
void scg_columns_add_row(ScgColumns *columns, ScgArgs row);

/* Runs `sql` with `first` as $1 and the columns as $2, $3... With no rows it does nothing. */
G_GNUC_WARN_UNUSED_RESULT
bool scg_columns_run(const ScgColumns *columns, ScgDb *db, const char *sql, gint64 first,
                     GError **error);
