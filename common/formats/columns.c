#include "formats/readers.h"

#define MAX_COLUMN 1000000

static bool find_column(const char *wanted, char *const *heading, size_t *column, GError **error)
{
    gint64 number;
    if (scg_text_to_int(wanted, &number) && number >= 1 && number <= MAX_COLUMN) {
        *column = (size_t)number - 1;
        return true;
    }
    for (*column = 0; heading != NULL && heading[*column] != NULL; ++*column)
        if (scg_text_is_heading(heading[*column], wanted))
            return true;
    return scg_fail(error, SCG_ERROR_INVALID,
                    "no column is headed \"%s\"; give a heading of the file, or a number from 1",
                    wanted);
}

bool scg_columns_resolve(ScgColumns *columns, char *const *heading, GError **error)
{
    size_t *places[] = {&columns->from, &columns->to, &columns->weight};
    for (size_t i = 0; columns->wanted != NULL && i < 3 && columns->wanted[i] != NULL; i++) {
        if (!find_column(columns->wanted[i], heading, places[i], error))
            return false;
        columns->weighted = i == 2;
    }
    return columns->from != columns->to ||
           scg_fail(error, SCG_ERROR_INVALID, "the two ends of an edge need different columns");
}

bool scg_columns_read_weight(const ScgColumns *columns, const ScgRows *rows, size_t first,
                             gint64 *weight, GError **error)
{
    *weight = 1;
    return !columns->weighted || scg_rows_int(rows, first + columns->weight, G_MININT64, G_MAXINT64,
                                              "an integer weight", weight, error);
}
