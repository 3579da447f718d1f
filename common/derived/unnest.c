#include "derived/unnest.h"

void scg_unnest_clear(ScgUnnest *unnest)
{
    for (int i = 0; i < unnest->width; i++)
        g_string_free(unnest->arrays[i], true);
    *unnest = (ScgUnnest){0};
}

void scg_unnest_add_row(ScgUnnest *unnest, ScgArgs row)
{
    g_assert(row.count <= SCG_MAX_UNNEST_WIDTH);
    while (unnest->width < row.count)
        unnest->arrays[unnest->width++] = g_string_new(NULL);
    for (int i = 0; i < row.count; i++)
        scg_array_add_text(unnest->arrays[i], row.values[i]);
    unnest->rows++;
}

bool scg_unnest_run(const ScgUnnest *unnest, ScgDb *db, const char *sql, gint64 first,
                    GError **error)
{
    if (unnest->rows == 0)
        return true;
    const char *values[SCG_MAX_UNNEST_WIDTH + 1] = {SCG_INT(first)};
    for (int i = 0; i < unnest->width; i++)
        values[i + 1] = scg_array_text(unnest->arrays[i]);
    return scg_db_run(db, sql, (ScgArgs){values, unnest->width + 1}, error);
}
