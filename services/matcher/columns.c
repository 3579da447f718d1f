#include "matcher/columns.h"

ScgColumns scg_columns_new(int count)
{
    ScgColumns columns = {.count = count};
    for (int i = 0; i < count; i++)
        columns.at[i] = g_string_new(NULL);
    return columns;
}

void scg_columns_clear(ScgColumns *columns)
{
    for (int i = 0; i < columns->count; i++)
        g_string_free(columns->at[i], true);
}

bool scg_columns_are_empty(const ScgColumns *columns)
{
    return columns->at[0]->len == 0;
}

PGresult *scg_columns_query(ScgDb *db, const char *sql, const ScgColumns *columns, GError **error)
{
    const char *values[SCG_MAX_COLUMNS] = {NULL};
    for (int i = 0; i < columns->count; i++)
        values[i] = scg_array_text(columns->at[i]);
    return scg_db_query(db, sql, (ScgArgs){values, columns->count}, error);
}

bool scg_columns_run(ScgDb *db, const char *sql, const ScgColumns *columns, GError **error)
{
    if (scg_columns_are_empty(columns))
        return true;
    g_autoptr(PGresult) rows = scg_columns_query(db, sql, columns, error);
    return rows != NULL;
}
