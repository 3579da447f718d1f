/* libcsv gets one line at a time, which is how rows come to have line numbers. */
#include "formats/rows.h"

#include <string.h>

#define SAMPLE_LINES 1000

static void on_field(void *text, size_t size, void *data)
{
    ScgRows *rows = data;
    if (size > 0 || csv_get_delim(&rows->parser) != ' ')
        g_string_append_c(g_string_append_len(rows->cells, text, (gssize)size), '\0');
}

static void on_row_end(G_GNUC_UNUSED int terminator, void *data)
{
    ((ScgRows *)data)->in_row = false;
}

bool scg_starts_marked_name(const char *text)
{
    size_t mark = text[0] == '#' || text[0] == '%' ? 1 : text[0] == '/' && text[1] == '/' ? 2 : 0;
    return mark > 0 && strchr(" \t\n#%/-=*!,;", text[mark]) == NULL &&
           !scg_text_is_spreadsheet_error(text);
}

static bool is_comment(const char *line, const char *const *marks)
{
    /* "#,from,to" heads a column of row numbers. */
    if (line[0] == '#' && (scg_text_is_spreadsheet_error(line) ||
                           ((line[1] == ',' || line[1] == ';') && g_ascii_isalpha(line[2]))))
        return false;
    for (; marks != NULL && *marks != NULL; marks++)
        if (line[0] == (*marks)[0] && strncmp(line, *marks, strlen(*marks)) == 0)
            return true;
    return false;
}

/* Whether some field starts with a quote. If none does, quotes are ordinary characters. */
static bool has_quoted_field(const char *line, char separator)
{
    for (const char *quote = line; (quote = strchr(quote, '"')) != NULL; quote++) {
        const char *before = quote;
        while (before > line && before[-1] == ' ' && separator != ' ')
            before--;
        if (before == line || before[-1] == separator)
            return true;
    }
    return false;
}

/* Sets the parser up for the row in the buffer, a copy of the line at `start`. False if no row
 * does. */
static bool start_row(ScgRows *rows, const char *start)
{
    char *line = rows->buffer->str;
    const char *first = line + strspn(line, " \t");
    if (*first == '\0')
        return false;
    if (is_comment(first, rows->comment_marks) &&
        !(rows->marks_may_start_names && scg_starts_marked_name(first))) {
        if (rows->comments != NULL)
            g_ptr_array_add(rows->comments, (char *)start + (first - line));
        return false;
    }
    char separator = rows->separator;
    /* An editor may have turned the tabs of some lines into spaces. */
    if (separator == '\t' && rows->tabs_may_be_spaces && strchr(line, '\t') == NULL)
        separator = ' ';
    if (separator == ' ')
        g_strdelimit(line, "\t", ' ');
    csv_set_delim(&rows->parser, separator);
    csv_set_quote(&rows->parser, has_quoted_field(line, separator) ? '"' : '\0');
    rows->line = rows->lines_read;
    rows->in_row = true;
    g_string_truncate(rows->cells, 0);
    return true;
}

static void read_line(ScgRows *rows)
{
    const char *end = strchrnul(rows->rest, '\n');
    g_string_append_len(g_string_truncate(rows->buffer, 0), rows->rest, end - rows->rest);
    rows->rest = *end != '\0' ? end + 1 : end;
    rows->lines_read++;
}

/* Unlike g_strstrip, this knows the no-break spaces that come with text from a web page. */
static char *trim(char *start, char *end)
{
    while (start < end && g_unichar_isspace(g_utf8_get_char(start)))
        start = g_utf8_next_char(start);
    while (start < end && g_unichar_isspace(g_utf8_get_char(g_utf8_prev_char(end))))
        end = g_utf8_prev_char(end);
    *end = '\0';
    return start;
}

static bool split_cells(ScgRows *rows)
{
    g_ptr_array_set_size(rows->pointers, 0);
    rows->count = 0;
    for (char *cell = rows->cells->str, *next; cell < rows->cells->str + rows->cells->len;
         cell = next) {
        next = cell + strlen(cell) + 1;
        g_ptr_array_add(rows->pointers, trim(cell, next - 1));
        if (*(char *)rows->pointers->pdata[rows->pointers->len - 1] != '\0')
            rows->count = rows->pointers->len;
    }
    g_ptr_array_set_size(rows->pointers, (gint)rows->count);
    rows->fields = (char **)rows->pointers->pdata;
    return rows->count > 0;
}

bool scg_rows_next(ScgRows *rows)
{
    while (*rows->rest != '\0' && rows->error == NULL) {
        const char *start = rows->rest;
        read_line(rows);
        if (!rows->in_row && !start_row(rows, start))
            continue;
        GString *line = g_string_append_c(rows->buffer, '\n');
        if (csv_parse(&rows->parser, line->str, line->len, on_field, on_row_end, rows) < line->len)
            return scg_fail(&rows->error, SCG_ERROR_INVALID,
                            "line %zu: a quote is out of place; quote the whole field, and "
                            "double each quote inside it",
                            rows->line);
        if (!rows->in_row && split_cells(rows))
            return true;
    }
    if (rows->in_row && rows->error == NULL)
        scg_fail(&rows->error, SCG_ERROR_INVALID, "line %zu: a quote is never closed", rows->line);
    return false;
}

bool scg_rows_finish(ScgRows *rows, GError **error)
{
    if (rows->error == NULL)
        return true;
    g_propagate_error(error, g_error_copy(rows->error));
    return false;
}

const char *scg_rows_field(const ScgRows *rows, size_t column)
{
    return column < rows->count ? rows->fields[column] : "";
}

bool scg_rows_int(const ScgRows *rows, size_t column, gint64 least, gint64 most, const char *what,
                  gint64 *number, GError **error)
{
    const char *text = scg_rows_field(rows, column);
    if (scg_text_to_int(text, number) && *number >= least && *number <= most)
        return true;
    if (*text == '\0')
        return scg_fail(error, SCG_ERROR_INVALID, "line %zu: column %zu is empty; it needs %s",
                        rows->line, column + 1, what);
    g_autofree char *problem =
        most == G_MAXINT64 ? g_strdup_printf("is not %s", what)
                           : g_strdup_printf("is not %s from %ld to %ld", what, least, most);
    return scg_text_refuse(rows->line, text, problem, error);
}

/* Whether `line` has `separator` where it could part two fields: outside quotes and braces, and not
 * as the decimal comma of "a b 1,5". */
static bool separates(const char *line, const char *end, char separator)
{
    bool quoted = false;
    size_t words_before = 0;
    const char *word = line;
    for (const char *c = line; c < end && (quoted || *c != '{' || words_before < 2); c++) {
        quoted ^= *c == '"';
        if (!quoted && *c == separator)
            return separator != ',' || words_before < 2 || word == c || !g_ascii_isdigit(c[1]) ||
                   word + strspn(word, "-.0123456789") != c;
        if (*c == ' ') {
            words_before += word < c;
            word = c + 1;
        }
    }
    return false;
}

static char detect_separator(const char *text, const char *const *comment_marks)
{
    /* The first wins a tie: fields between tabs or semicolons often hold commas. */
    static const char SEPARATORS[] = "\t;,|";
    size_t votes[sizeof SEPARATORS] = {0}, lines = 0, best = 0;
    while (*(text += strspn(text, " \t\n")) != '\0' && lines < SAMPLE_LINES) {
        const char *end = strchrnul(text, '\n'), *last = end;
        while (last[-1] == ' ' || last[-1] == '\t')
            last--;
        if (!is_comment(text, comment_marks)) {
            lines++;
            /* networkx puts the separator before an edge's attributes. */
            const char *brace = last[-1] == '}' ? memchr(text, '{', (size_t)(last - text)) : NULL;
            if (brace != NULL && brace > text && (brace[1] == '}' || brace[1] == '\'') &&
                strchr(" \t;,|", brace[-1]) != NULL)
                return brace[-1];
            /* A separator that only ends the line parts nothing. */
            for (size_t i = 0; SEPARATORS[i] != '\0'; i++)
                votes[i] += separates(text, last - 1, SEPARATORS[i]);
        }
        text = end;
    }
    for (size_t i = 0; SEPARATORS[i] != '\0'; i++)
        best = votes[i] > votes[best] ? i : best;
    return (char)(votes[best] > 0 && votes[best] * 3 >= lines ? SEPARATORS[best] : ' ');
}

ScgRows *scg_rows_new(const char *text, char separator, const char *const *comment_marks)
{
    if (separator == 0)
        separator = detect_separator(text, comment_marks);
    ScgRows *rows = g_new(ScgRows, 1);
    *rows = (ScgRows){.rest = text,
                      .separator = separator,
                      .comment_marks = comment_marks,
                      .buffer = g_string_new(NULL),
                      .cells = g_string_new(NULL),
                      .pointers = g_ptr_array_new_null_terminated(8, NULL, TRUE)};
    csv_init(&rows->parser, CSV_STRICT);
    /* Its buffer grows by this much at a time. */
    csv_set_blk_size(&rows->parser, 65536);
    return rows;
}

void scg_rows_free(ScgRows *rows)
{
    csv_free(&rows->parser);
    g_string_free(rows->buffer, TRUE);
    g_string_free(rows->cells, TRUE);
    g_ptr_array_unref(rows->pointers);
    g_clear_error(&rows->error);
    g_free(rows);
}
