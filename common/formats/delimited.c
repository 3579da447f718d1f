#include "formats/delimited.h"

#include <string.h>

#define MAX_COLUMN 1000000

#define FROM_WORDS "source|src|from|origin|tail|parent|sender|node1|vertex1|id1|nodea"
#define TO_WORDS \
    "target|tgt|to|destination|dest|dst|head|child|receiver|recipient|node2|vertex2|id2|nodeb"

/* The last is how Excel is told the separator. */
static const char *const COMMENT_MARKS[] = {"#", "%", "//", "```", "sep=", NULL};

static ScgRows *open_rows(const ScgInput *input, int separator, int comments)
{
    ScgRows *rows =
        scg_rows_new(input->text, (char)separator, comments == SCG_NO ? NULL : COMMENT_MARKS);
    rows->tabs_may_be_spaces = true;
    rows->marks_may_start_names = comments == SCG_MARKS_MAY_START_NAMES;
    return rows;
}

ScgRows *scg_delimited_rows(const ScgInput *input)
{
    return open_rows(input, input->separator, input->comments);
}

bool scg_starts_attributes(const char *text)
{
    return text[0] == '{' && text[1] != '\0' && strchr("}'\"", text[1]) != NULL;
}

/* "a,1 b,2" is two names with commas as well as three fields. */
static bool spaces_fit_too(const ScgInput *input, char separator)
{
    g_autoptr(ScgRows) rows = open_rows(input, ' ', input->comments);
    size_t seen = 0;
    for (; seen < SCG_SAMPLE_ROWS && scg_rows_next(rows); seen++) {
        if (rows->count < 2 || rows->count > 3 ||
            (rows->count == 3 && !scg_text_is_number(rows->fields[2])))
            return false;
        for (char **field = rows->fields; *field != NULL; field++)
            if (**field == separator || g_str_has_suffix(*field, (char[]){separator, '\0'}))
                return false;
    }
    return seen > 0 && rows->error == NULL;
}

static bool settle_separator(ScgInput *input, GError **error)
{
    if (input->separator != 0)
        return true;
    g_autoptr(ScgRows) rows = scg_delimited_rows(input);
    char separator = rows->separator;
    input->separator = (guchar)separator;
    const char *name = input->file->name;
    if (separator == ' ' || separator == '\t' ||
        (name != NULL && strcasestr(name, ".csv") != NULL) || !spaces_fit_too(input, separator))
        return true;
    scg_fail(error, SCG_ERROR_INVALID, "either \"%c\" or spaces may part the fields", separator);
    return scg_input_offer(input,
                           separator == ','   ? "commas spaces"
                           : separator == ';' ? "semicolons spaces"
                                              : "bars spaces",
                           error);
}

static bool has_marked_name(const char *text)
{
    for (const char *line = text; *line != '\0'; line = strchrnul(line, '\n')) {
        line += strspn(line, " \t\n");
        if (scg_starts_marked_name(line))
            return true;
    }
    return false;
}

/* "#maths,ada" is an edge where other names start so, and a comment where it cannot be an edge. */
static bool settle_comments(ScgInput *input, bool any_width, GError **error)
{
    if (input->comments != SCG_UNSAID || !has_marked_name(input->text))
        return true;
    size_t width = 0, plain_rows = 0, from, to;
    bool names_are_words = false;
    g_autoptr(ScgRows) rows = open_rows(input, input->separator, SCG_YES);
    for (; scg_rows_next(rows); width = rows->count, plain_rows++) {
        for (size_t i = 0; i < (any_width ? rows->count : MIN(rows->count, 2)); i++) {
            if (i > 0 && scg_starts_marked_name(rows->fields[i])) {
                input->comments = SCG_MARKS_MAY_START_NAMES;
                return true;
            }
            names_are_words |= !scg_text_is_number(rows->fields[i]);
        }
    }
    g_autoptr(ScgRows) all = open_rows(input, input->separator, SCG_MARKS_MAY_START_NAMES);
    for (size_t seen = 0; (names_are_words || plain_rows == 0) && scg_rows_next(all); seen++) {
        if (scg_starts_marked_name(all->fields[0]) &&
            (any_width || plain_rows == 0 || all->count == width) &&
            !(seen == 0 && scg_find_usual_ends(all->fields, &from, &to)))
            return scg_input_ask(input, all->line, all->fields[0],
                                 "may start a comment, or be a node", "comments no-comments",
                                 error);
    }
    return true;
}

bool scg_delimited_detect(ScgInput *input, bool any_width, GError **error)
{
    return settle_separator(input, error) && settle_comments(input, any_width, error);
}

/* Why a field is no node's name, or NULL. */
static const char *fault_in_field(const char *name)
{
    gint64 number;
    if (name[strspn(name, "0123456789")] == '\0')
        return NULL;
    if (name[strspn(name, "0123456789 ")] == '\0')
        return "is several numbers; use one separator throughout";
    if (name[strspn(name, "-=:")] == '\0' && strlen(name) > 2)
        return "is a ruled line, not a node; remove the row";
    if (scg_text_is_spreadsheet_error(name))
        return "is a spreadsheet's error, not a node; mend or remove the row";
    if (scg_text_to_whole(name, &number) == SCG_WHOLE_ROUNDED)
        return SCG_ROUNDED_PROBLEM;
    if (scg_starts_attributes(name))
        return "is an edge's attributes, not a node; export an edge list or GraphML";
    if (strchr("([", name[0]) != NULL && strpbrk(name, ")]") == NULL)
        return "is part of a name that holds the separator; put quotes round the name";
    return NULL;
}

bool scg_delimited_read_node(ScgBuilder *builder, const ScgRows *rows, size_t column, guint32 *node,
                             GError **error)
{
    const char *name = scg_rows_field(rows, column);
    if (*name == '\0')
        return scg_fail(error, SCG_ERROR_INVALID,
                        "line %zu: column %zu is empty; an edge needs two nodes", rows->line,
                        column + 1);
    const char *fault = fault_in_field(name);
    return fault != NULL ? scg_text_refuse(rows->line, name, fault, error)
                         : scg_builder_name(builder, name, rows->line, node, error);
}

/* Matches "Source", "source_id" and "FromNodeId" alike. */
static bool find_word(char *const *row, const char *words, size_t *column)
{
    static const char *const ENDINGS[] = {"", "id", "node", "nodeid", "name", "vertex"};
    for (size_t i = 0; i < G_N_ELEMENTS(ENDINGS); i++) {
        g_autofree char *joint = g_strconcat(ENDINGS[i], "|", NULL);
        g_autoptr(GString) headings = g_string_append_c(g_string_new(words), '|');
        g_string_replace(headings, "|", joint, 0);
        g_string_truncate(headings, headings->len - 1);
        for (*column = 0; *column < SCG_MAX_FILE_COLUMNS && row[*column] != NULL; ++*column)
            if (scg_text_is_heading(row[*column], headings->str))
                return true;
    }
    return false;
}

bool scg_find_usual_ends(char *const *row, size_t *from, size_t *to)
{
    size_t found_from, found_to;
    if (!find_word(row, FROM_WORDS, &found_from) || !find_word(row, TO_WORDS, &found_to))
        return false;
    *from = found_from;
    *to = found_to;
    return true;
}

static bool find_column(const char *wanted, char *const *heading, size_t *column, GError **error)
{
    gint64 number;
    if (scg_text_to_int(wanted, &number) && number >= 1 && number <= MAX_COLUMN) {
        *column = (size_t)number - 1;
        return true;
    }
    for (size_t i = 0; heading != NULL && heading[i] != NULL; i++) {
        if (scg_text_is_heading(heading[i], wanted)) {
            *column = i;
            return true;
        }
    }
    return scg_fail(error, SCG_ERROR_INVALID,
                    "no column is headed \"%s\"; give a heading of the file, or a number from 1",
                    wanted);
}

bool scg_find_given_columns(const ScgInput *input, char *const *heading, ScgEdgeColumns *columns,
                            GError **error)
{
    size_t *places[] = {&columns->from, &columns->to, &columns->weight};
    for (size_t i = 0; input->columns != NULL && i < 3 && input->columns[i] != NULL; i++)
        if (!find_column(input->columns[i], heading, places[i], error))
            return false;
    return columns->from != columns->to ||
           scg_fail(error, SCG_ERROR_INVALID, "the two ends of an edge need different columns");
}
