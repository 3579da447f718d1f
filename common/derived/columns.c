#include "derived/columns.h"

void scg_columns_clear(ScgColumns *columns)
{
    for (int i = 0; i < columns->width; i++)
        g_string_free(columns->arrays[i], true);
    *columns = (ScgColumns){0};
}

void scg_columns_add_row(ScgColumns *columns, ScgArgs row)
{
    g_assert(row.count <= SCG_MAX_COLUMNS);
    while (columns->width < row.count)
        columns->arrays[columns->width++] = g_string_new(NULL);
    for (int i = 0; i < row.count; i++)
        scg_array_add_text(columns->arrays[i], row.values[i]);
    columns->rows++;
}

bool scg_columns_run(const ScgColumns *columns, ScgDb *db, const char *sql, gint64 first,
                     GError **error)
{
    if (columns->rows == 0)
        return true;
    const char *values[SCG_MAX_COLUMNS + 1] = {SCG_INT(first)};
    for (int i = 0; i < columns->width; i++)
        values[i + 1] = scg_array_text(columns->arrays[i]);
    return scg_db_run(db, sql, (ScgArgs){values, columns->width + 1}, error);
}
