#include "formats/table.h"

#include <string.h>

#include "formats/rows.h"

/* How many rows of titles may stand above the heading. */
#define MAX_TITLE_ROWS 100
/* What a spreadsheet takes for the start of a formula. */
#define FORMULA_STARTS "=+-@\t\r"

static const char *const COMMENT_MARKS[] = {"# ", "```", NULL};

typedef struct {
    char **cells;
    size_t count;
    size_t line;
} Row;

struct ScgTable {
    char **heading;
    GArray *rows;
    char separator;
};

static size_t count_columns(char *const *heading, const char *headings, int *first)
{
    size_t count = 0;
    *first = -1;
    for (int i = 0; heading[i] != NULL; i++)
        if (scg_text_is_heading(heading[i], headings) && count++ == 0)
            *first = i;
    return count;
}

/* The row that comes nearest to being the heading. */
typedef struct {
    char separator;
    size_t line;
    size_t width;
    size_t found;        /* of the required columns */
    const char *missing; /* one that is not */
} Candidate;

static void seek_heading(const char *text, char separator, const char *const *required,
                         Candidate *best)
{
    g_autoptr(ScgRows) rows = scg_rows_new(text, separator, COMMENT_MARKS);
    for (size_t seen = 0; seen <= MAX_TITLE_ROWS && scg_rows_next(rows); seen++) {
        Candidate row = {.separator = separator, .line = rows->line, .width = rows->count};
        int column;
        for (const char *const *wanted = required; *wanted != NULL; wanted++) {
            if (count_columns(rows->fields, *wanted, &column) > 0)
                row.found++;
            else if (row.missing == NULL)
                row.missing = *wanted;
        }
        /* Spaces split any title into words, so they count only where nothing else will do. */
        bool wider = row.width > best->width && row.found > 0 && separator != ' ';
        if (best->line == 0 || row.found > best->found || (row.found == best->found && wider))
            *best = row;
        if (row.missing == NULL)
            return;
    }
}

static bool find_heading(const char *text, const char *const *required, Candidate *heading,
                         GError **error)
{
    *heading = (Candidate){.missing = required[0] != NULL ? required[0] : "heading"};
    for (const char *separator = ",;\t| "; *separator != '\0'; separator++)
        seek_heading(text, *separator, required, heading);
    if (heading->missing == NULL)
        return true;
    g_autoptr(GString) names = g_string_new(heading->missing);
    g_string_replace(names, "|", "\" or \"", 0);
    return scg_fail(error, SCG_ERROR_INVALID,
                    "line %zu: no column is headed \"%s\"; name the columns in the first row",
                    MAX(heading->line, 1), names->str);
}

static bool starts_formula(const char *text)
{
    text += strspn(text, "'");
    return *text != '\0' && strchr(FORMULA_STARTS, *text) != NULL;
}

static void clear_row(void *row)
{
    g_strfreev(((Row *)row)->cells);
}

static bool add_row(ScgTable *table, const ScgRows *rows, GError **error)
{
    size_t width = g_strv_length(table->heading);
    if (rows->count > width)
        return scg_fail(error, SCG_ERROR_INVALID,
                        "line %zu: the row has %zu fields, but the heading has %zu; put quotes "
                        "round a field that holds the separator",
                        rows->line, rows->count, width);
    /* Files joined end to end repeat their heading. */
    if (g_strv_equal((const char *const *)rows->fields, (const char *const *)table->heading))
        return true;
    Row row = {g_new0(char *, rows->count + 1), rows->count, rows->line};
    for (size_t i = 0; i < rows->count; i++) {
        const char *cell = rows->fields[i];
        row.cells[i] = scg_text_compose(cell + (cell[0] == '\'' && starts_formula(cell)));
    }
    g_array_append_val(table->rows, row);
    return true;
}

/* Leaves `rows` on the heading. Sorting a sheet can put rows above it, which are not titles. */
static bool skip_titles(ScgRows *rows, const Candidate *heading, GError **error)
{
    while (scg_rows_next(rows) && rows->line < heading->line) {
        const char *first = rows->fields[0];
        if (rows->line + 1 == heading->line && rows->count == heading->width &&
            (scg_text_is_number(first) ||
             (rows->count > 1 && *first != '\0' && !g_str_has_suffix(first, ":"))))
            return scg_text_refuse(rows->line, first,
                                   "may start a title, or a row above the heading; move the "
                                   "heading up, or leave a blank row below the title",
                                   error);
    }
    return true;
}

ScgTable *scg_table_read(const char *bytes, size_t size, const char *const *required,
                         GError **error)
{
    g_autofree char *text = scg_text_decode(bytes, size, error);
    Candidate heading;
    if (text == NULL || !find_heading(text, required, &heading, error))
        return NULL;
    g_autoptr(ScgRows) rows = scg_rows_new(text, heading.separator, COMMENT_MARKS);
    if (!skip_titles(rows, &heading, error))
        return NULL;
    if (rows->count > SCG_MAX_FILE_COLUMNS)
        return scg_fail_null(error, SCG_ERROR_LIMIT, "line %zu: a table may have %d columns",
                             rows->line, SCG_MAX_FILE_COLUMNS);

    g_autoptr(ScgTable) table = g_new(ScgTable, 1);
    *table = (ScgTable){g_strdupv(rows->fields), g_array_new(FALSE, FALSE, sizeof(Row)),
                        heading.separator};
    g_array_set_clear_func(table->rows, clear_row);
    for (int column; *required != NULL; required++) {
        count_columns(table->heading, *required, &column);
        const char *name = table->heading[column];
        if (count_columns(table->heading, name, &column) > 1) {
            scg_text_refuse(heading.line, name, "heads two columns; keep one", error);
            return NULL;
        }
    }
    while (scg_rows_next(rows))
        if (!add_row(table, rows, error))
            return NULL;
    return scg_rows_finish(rows, error) ? g_steal_pointer(&table) : NULL;
}

void scg_table_free(ScgTable *table)
{
    g_strfreev(table->heading);
    g_array_unref(table->rows);
    g_free(table);
}

char *const *scg_table_heading(const ScgTable *table)
{
    return table->heading;
}

char scg_table_separator(const ScgTable *table)
{
    return table->separator;
}

int scg_table_column(const ScgTable *table, const char *headings)
{
    /* Of "name|student", the first that is there wins. */
    g_auto(GStrv) choices = g_strsplit(headings, "|", -1);
    int column = -1;
    for (char **choice = choices; *choice != NULL && column < 0; choice++)
        count_columns(table->heading, *choice, &column);
    return column;
}

size_t scg_table_row_count(const ScgTable *table)
{
    return table->rows->len;
}

const char *scg_table_cell(const ScgTable *table, size_t row, int column)
{
    const Row *found = &g_array_index(table->rows, Row, row);
    return column >= 0 && (size_t)column < found->count ? found->cells[column] : "";
}

size_t scg_table_line(const ScgTable *table, size_t row)
{
    return g_array_index(table->rows, Row, row).line;
}

void scg_csv_append_field(GString *out, const char *text)
{
    g_autofree char *safe = g_strconcat(starts_formula(text) ? "'" : "", text, NULL);
    if (strpbrk(safe, ",;|\t\r\n\"#") == NULL) {
        g_string_append(out, safe);
        return;
    }
    size_t start = out->len, size = csv_write(NULL, 0, safe, strlen(safe));
    csv_write(g_string_set_size(out, start + size)->str + start, size, safe, strlen(safe));
}
