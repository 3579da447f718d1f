/* Edge lists and CSV. The top of the file shows where the edges start and which columns hold them.
 * Where it leaves that open, the file's owner is asked. */
#include <string.h>

#include "formats/delimited.h"
#include "formats/readers.h"

#define NO_COLUMN G_MAXSIZE

#define INDEX_WORDS "|id|index|no|nr|row|edge|edgeid|key|unnamed0"
#define TIME_WORDS "t|time|timestamp|date|datetime|day|year"
#define MISSING_WORDS "|na|nan|null|none|unknown"

typedef struct {
    char **cells;
    size_t width;
    size_t line;
    bool has_attributes;
} Row;

typedef struct {
    ScgInput *input;
    Row sample[SCG_SAMPLE_ROWS];
    size_t count;
    size_t top;     /* the first row below the titles */
    size_t first;   /* the first edge */
    char **heading; /* or NULL */
    bool by_name;   /* the owner gave a column by its heading */
    bool ends_are_named;
    ScgEdgeColumns at;
    size_t one_way, two_way; /* columns that say yes or no to that */
} Layout;

static void clear_layout(Layout *layout)
{
    for (size_t i = 0; i < layout->count; i++)
        g_strfreev(layout->sample[i].cells);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Layout, clear_layout)

/* How many fields come before networkx's attributes, or before a comment. */
static size_t width_of(const ScgRows *rows)
{
    size_t width = MIN(rows->count, 2);
    while (width < rows->count && !scg_starts_attributes(rows->fields[width]) &&
           !(rows->separator == ' ' && g_str_equal(rows->fields[width], "#")))
        width++;
    return width;
}

/* R's write.table quotes the rows' numbers, and gives their column no heading. */
static void head_row_numbers(Row *top, const ScgRows *below)
{
    if (below->count != top->width + 1 || below->buffer->str[0] != '"' ||
        !scg_text_is_number(below->fields[0]) || scg_text_is_number(top->cells[0]))
        return;
    g_autoptr(GStrvBuilder) cells = g_strv_builder_new();
    g_strv_builder_add(cells, "");
    g_strv_builder_addv(cells, (const char **)top->cells);
    g_strfreev(top->cells);
    top->cells = g_strv_builder_end(cells);
    top->width++;
}

static bool take_sample(Layout *layout, GError **error)
{
    g_autoptr(ScgRows) rows = scg_delimited_rows(layout->input);
    while (layout->count < SCG_SAMPLE_ROWS && scg_rows_next(rows)) {
        size_t width = width_of(rows);
        if (rows->count > SCG_MAX_FILE_COLUMNS) {
            scg_fail(error, SCG_ERROR_LIMIT, "line %zu: an edge list may have %d columns",
                     rows->line, SCG_MAX_FILE_COLUMNS);
            return scg_input_offer(layout->input, "adjlist matrix", error);
        }
        if (layout->count == 1 && rows->separator != ',' && layout->sample[0].width > 1)
            head_row_numbers(layout->sample, rows);
        layout->sample[layout->count++] = (Row){g_strdupv(rows->fields), width, rows->line,
                                                scg_starts_attributes(scg_rows_field(rows, width))};
    }
    return scg_rows_finish(rows, error) &&
           (layout->count > 0 || scg_fail(error, SCG_ERROR_INVALID, "the file has no edges"));
}

static const char *cell(const Layout *layout, size_t row, size_t column)
{
    return row < layout->count && column < layout->sample[row].width
               ? layout->sample[row].cells[column]
               : "";
}

static bool is_word(const char *text)
{
    return !scg_text_is_number(text) && !scg_text_is_heading(text, MISSING_WORDS);
}

static bool ends_are_numbers(const Layout *layout, size_t row)
{
    return scg_text_is_number(cell(layout, row, layout->at.from)) &&
           scg_text_is_number(cell(layout, row, layout->at.to));
}

/* Whether `column` has numbers, and no word, from `row` down. */
static bool holds_numbers(const Layout *layout, size_t row, size_t column)
{
    bool any = false;
    for (; row < layout->count; row++) {
        if (is_word(cell(layout, row, column)))
            return false;
        any |= scg_text_is_number(cell(layout, row, column));
    }
    return any;
}

/* What `column` holds from `row` down. Its keys are borrowed. */
static GHashTable *values_of(const Layout *layout, size_t row, size_t column)
{
    GHashTable *values = g_hash_table_new(scg_text_hash, g_str_equal);
    for (; row < layout->count; row++)
        g_hash_table_add(values, (char *)cell(layout, row, column));
    return values;
}

/* Whether some value of the edges' column `b` is in their column `a` too. */
static bool columns_meet(const Layout *layout, size_t a, size_t b)
{
    g_autoptr(GHashTable) values = values_of(layout, layout->first, a);
    for (size_t row = layout->first; row < layout->count; row++)
        if (g_hash_table_contains(values, cell(layout, row, b)))
            return true;
    return false;
}

/* The top row may hold just the count of nodes, and the next that of edges. Else -1. */
static gint64 count_in(const Layout *layout, size_t row)
{
    gint64 count;
    return row < 2 && layout->sample[row].width == 1 &&
                   scg_text_to_int(cell(layout, row, 0), &count) && count > 1
               ? count
               : -1;
}

/* Whether `row` has the headings that the owner gave or, if none, the usual words. */
static bool names_ends(Layout *layout, size_t row)
{
    size_t from, to;
    if (row >= layout->count)
        return false;
    if (layout->by_name)
        return scg_find_given_columns(layout->input, layout->sample[row].cells, &layout->at, NULL);
    return scg_find_usual_ends(layout->sample[row].cells, &from, &to);
}

/* Whether the rows above `top` cannot be edges or nodes. */
static bool are_titles(const Layout *layout, size_t top, bool over_heading)
{
    g_autoptr(GHashTable) sources = values_of(layout, top, layout->at.from);
    g_autoptr(GHashTable) targets = values_of(layout, top, layout->at.to);
    for (size_t i = 0; i < top; i++) {
        const Row *row = &layout->sample[i];
        if (count_in(layout, i) >= 0)
            continue;
        bool apart = over_heading && layout->sample[top].line > layout->sample[top - 1].line + 1;
        if (scg_text_is_number(row->cells[0]) ||
            (row->width == layout->sample[top].width && !apart))
            return false;
        for (size_t column = 0; !over_heading && column < row->width; column++)
            if (g_hash_table_contains(sources, row->cells[column]) ||
                g_hash_table_contains(targets, row->cells[column]))
                return false;
    }
    return true;
}

/* Titles stand above a heading that names the ends, or above numbered edges. Counts stand above
 * any. */
static size_t count_titles(Layout *layout)
{
    for (size_t row = 0; row < MIN(layout->count, SCG_MAX_TITLE_ROWS + 1); row++) {
        size_t width = layout->sample[row].width;
        /* "Links from page to page" has the usual words too. */
        if (names_ends(layout, row) &&
            !(names_ends(layout, row + 1) && layout->sample[row + 1].width != width))
            return are_titles(layout, row, true) ? row : 0;
        if (ends_are_numbers(layout, row)) {
            size_t top = row - (row > 0 && layout->sample[row - 1].width == width);
            return holds_numbers(layout, row, layout->at.from) && are_titles(layout, top, false)
                       ? top
                       : 0;
        }
    }
    return layout->count > 2 && count_in(layout, 0) >= 0 ? 1 + (count_in(layout, 1) >= 0) : 0;
}

/* Files joined end to end repeat their heading. */
static bool repeats(const ScgRows *rows, char *const *row)
{
    return row != NULL && g_strv_equal((const char *const *)rows->fields, (const char *const *)row);
}

/* Whether one of the top row's cells is an end of an edge anywhere below. */
static bool top_recurs(const Layout *layout, size_t from, size_t to)
{
    const Row *top = &layout->sample[layout->top];
    const char *ends[] = {cell(layout, layout->top, from), cell(layout, layout->top, to), NULL};
    /* Beside a word, a number may be a count, and that it recurs shows nothing. */
    for (size_t i = 0; i < 2; i++)
        if (scg_text_is_number(ends[i]))
            ends[i] = ends[1 - i];
    g_autoptr(ScgRows) rows = scg_delimited_rows(layout->input);
    while (scg_rows_next(rows))
        if (rows->line > top->line && !repeats(rows, top->cells) &&
            (g_strv_contains(ends, scg_rows_field(rows, from)) ||
             g_strv_contains(ends, scg_rows_field(rows, to))))
            return true;
    return false;
}

/* Whether the top row is a heading, as far as the file shows. */
static ScgSaid judge_top(Layout *layout)
{
    size_t top = layout->top, from = layout->at.from, to = layout->at.to;
    const Row *row = &layout->sample[top];
    if (row->has_attributes || g_str_has_suffix(cell(layout, top, 0), ":"))
        return SCG_NO;
    if (row->width > 2 && *row->cells[0] == '\0')
        return SCG_YES;
    if (ends_are_numbers(layout, top) && ends_are_numbers(layout, top + 1))
        return SCG_NO;
    bool has_number = false, over_numbers = false;
    for (size_t column = 0; column < row->width; column++) {
        has_number |= scg_text_is_number(row->cells[column]);
        over_numbers |= is_word(row->cells[column]) && holds_numbers(layout, top + 1, column);
    }
    bool usual = scg_find_usual_ends(row->cells, &from, &to);
    if (usual && over_numbers)
        return SCG_YES;
    bool from_word = scg_text_is_heading(cell(layout, top, from), "source|src|from|origin");
    bool to_word = scg_text_is_heading(cell(layout, top, to), "target|dst|to|destination");
    if (top_recurs(layout, from, to))
        return from_word && to_word ? SCG_UNSAID : SCG_NO;
    if (usual || ((over_numbers || to_word) && !has_number))
        return SCG_YES;
    /* Either "nodes 5" over numbers, or pandas' "0,1" over names, may be a heading all the same. */
    bool unlike_the_rest = ends_are_numbers(layout, top) || (holds_numbers(layout, top + 1, from) &&
                                                             holds_numbers(layout, top + 1, to));
    return top + 1 == layout->count || (has_number && !unlike_the_rest) ? SCG_NO : SCG_UNSAID;
}

static bool find_heading(Layout *layout, GError **error)
{
    ScgInput *input = layout->input;
    layout->by_name = !scg_find_given_columns(input, NULL, &layout->at, NULL);
    layout->top = input->heading == SCG_NO ? 0 : count_titles(layout);
    const Row *top = &layout->sample[layout->top];
    int said = input->heading != SCG_UNSAID ? input->heading
               : layout->by_name            ? SCG_YES
                                            : (int)judge_top(layout);
    if (said == SCG_UNSAID)
        return scg_input_ask(input, top->line, cell(layout, layout->top, 0),
                             "may start a heading, or an edge", "heading no-heading", error);
    layout->heading = said == SCG_YES ? top->cells : NULL;
    layout->first = layout->top + (said == SCG_YES);
    return layout->first < layout->count ||
           scg_fail(error, SCG_ERROR_INVALID, "the file has no edges");
}

static size_t headed(const Layout *layout, const char *words)
{
    for (size_t i = 0; layout->heading != NULL && layout->heading[i] != NULL; i++)
        if (i != layout->at.from && i != layout->at.to &&
            scg_text_is_heading(layout->heading[i], words))
            return i;
    return NO_COLUMN;
}

/* Offers the columns `from` and `to` beside those that the layout has. */
static bool ask_between(const Layout *layout, size_t line, const char *text, const char *problem,
                        size_t from, size_t to, GError **error)
{
    g_autofree char *options = g_strdup_printf("%zu,%zu %zu,%zu", from + 1, to + 1,
                                               layout->at.from + 1, layout->at.to + 1);
    return scg_input_ask(layout->input, line, text, problem, options, error);
}

static bool find_ends(Layout *layout, GError **error)
{
    char **heading = layout->heading;
    const Row *top = &layout->sample[layout->top];
    layout->ends_are_named = true;
    if (layout->input->columns != NULL)
        return scg_find_given_columns(layout->input, heading, &layout->at, error);
    if (heading != NULL && scg_find_usual_ends(heading, &layout->at.from, &layout->at.to)) {
        if (MIN(layout->at.from, layout->at.to) > 1 &&
            scg_text_is_heading(heading[layout->at.from], "from") &&
            is_word(cell(layout, layout->first, 0)) && columns_meet(layout, 0, 1))
            return ask_between(layout, top->line, heading[layout->at.from],
                               "may head a node, or the start of a period", 0, 1, error);
        /* An arc runs from its tail, but a triple from its head. */
        return layout->at.to != 0 || !scg_text_is_heading(heading[0], "head") ||
               ask_between(layout, top->line, heading[0], "may be either end", 0, layout->at.from,
                           error);
    }
    layout->ends_are_named = false;
    if (heading == NULL)
        return true;
    if (top->width > 2 && scg_text_is_heading(heading[0], INDEX_WORDS) &&
        holds_numbers(layout, layout->first, 0)) {
        layout->at.from = 1;
        layout->at.to = 2;
    }
    if (top->width > layout->at.to + 1 &&
        scg_text_is_heading(heading[layout->at.from], TIME_WORDS) &&
        !columns_meet(layout, layout->at.from, layout->at.to))
        return ask_between(layout, top->line, heading[layout->at.from],
                           "may head a node, or the time of an edge", layout->at.to,
                           layout->at.to + 1, error);
    const char *to = cell(layout, layout->top, layout->at.to);
    if (*heading[layout->at.from] == '\0' ||
        scg_text_is_heading(to, "weight|label|neighbours|neighbors|successors|targets"))
        return scg_input_ask(layout->input, top->line, to, "may not head the far ends of edges",
                             "1,2 heading:adjlist matrix", error);
    return true;
}

static bool ask_which_columns(const Layout *layout, size_t line, const char *text,
                              const char *problem, GError **error)
{
    const char *options = layout->at.from == 1       ? "2,3 1,2"
                          : layout->heading != NULL  ? "1,2 2,3 1,3"
                          : scg_text_is_number(text) ? "1,2 1,2,3 2,3 adjlist sif"
                                                     : "1,2 2,3 adjlist sif";
    return scg_input_ask(layout->input, line, text, problem, options, error);
}

/* Whether rows of numbers could each be a node and its neighbours. */
static bool may_be_adjacency_list(const Layout *layout, GHashTable *sources)
{
    for (size_t row = layout->first; row < layout->count; row++) {
        char **cells = layout->sample[row].cells;
        for (size_t column = 0; column < MIN(layout->sample[row].width, 3); column++)
            if (g_strv_contains((const char *const *)cells + column + 1, cells[column]))
                return false;
    }
    return layout->heading == NULL && layout->input->format == NULL &&
           layout->input->weighted == SCG_UNSAID &&
           g_hash_table_size(sources) == layout->count - layout->first;
}

/* Whether the rows are mostly zeros, or every edge would end in 0 or 1: a matrix with a flaw. */
static bool may_be_matrix(const Layout *layout)
{
    size_t cells = 0, zeros = 0, large = 0, rows = layout->count - layout->first;
    for (size_t row = layout->first; row < layout->count; row++) {
        for (size_t column = layout->at.to; column < layout->sample[row].width; column++, cells++) {
            gint64 number;
            bool whole = scg_text_to_whole(cell(layout, row, column), &number) == SCG_WHOLE_EXACT;
            zeros += whole && number == 0;
            large += column == layout->at.to && whole && number != 0 && number != 1;
        }
    }
    return rows > 2 && cells > rows && layout->input->format == NULL &&
           (zeros * 2 > cells || (large == 0 && zeros * 4 > cells &&
                                  holds_numbers(layout, layout->count - 1, layout->at.to)));
}

/* Where nothing names the ends, they are the first two columns only if no later one has nodes. */
static bool check_other_columns(const Layout *layout, GError **error)
{
    if (layout->ends_are_named)
        return true;
    if (may_be_matrix(layout)) {
        scg_fail(error, SCG_ERROR_INVALID,
                 "the rows look like an adjacency matrix, but are not a square of numbers alone");
        return scg_input_offer(layout->input, "matrix edges", error);
    }
    g_autoptr(GHashTable) sources = values_of(layout, layout->first, layout->at.from);
    g_autoptr(GHashTable) targets = values_of(layout, layout->first, layout->at.to);
    bool ends_meet = columns_meet(layout, layout->at.from, layout->at.to);
    bool numbers_may_be_nodes =
        may_be_adjacency_list(layout, sources) ||
        (!ends_meet && holds_numbers(layout, layout->first, layout->at.from) &&
         !holds_numbers(layout, layout->first, layout->at.to));
    for (size_t row = layout->first; row < layout->count; row++) {
        for (size_t column = layout->at.to + 1; column < layout->sample[row].width; column++) {
            const char *text = cell(layout, row, column);
            bool is_node =
                g_hash_table_contains(sources, text) || g_hash_table_contains(targets, text);
            if (is_word(text) ? is_node || !ends_meet : is_node && numbers_may_be_nodes)
                return ask_which_columns(layout, layout->sample[row].line, text,
                                         "may be a node, or say something of an edge", error);
        }
    }
    return true;
}

/* A column of numbers that is not headed "weight" may hold weights, or years. */
static bool find_weights(Layout *layout, GError **error)
{
    ScgInput *input = layout->input;
    if (layout->at.weight == NO_COLUMN)
        layout->at.weight = headed(layout, "weight|weights|edgeweight");
    bool wanted = input->weighted == SCG_YES ||
                  (input->weighted == SCG_UNSAID && input->file->weights != SCG_WEIGHTS_UNUSED);
    if (layout->at.weight != NO_COLUMN || !wanted)
        return true;
    for (size_t row = layout->first; row < layout->count; row++) {
        for (size_t column = 0; column < layout->sample[row].width; column++) {
            const char *text = cell(layout, row, column);
            if (column == layout->at.from || column == layout->at.to || !scg_text_is_number(text) ||
                (layout->heading != NULL &&
                 scg_text_is_heading(cell(layout, layout->top, column), INDEX_WORDS)))
                continue;
            layout->at.weight = column;
            g_autofree char *options = g_strdup_printf(
                "%zu,%zu,%zu unweighted", layout->at.from + 1, layout->at.to + 1, column + 1);
            return input->weighted == SCG_YES ||
                   scg_input_ask(input, layout->sample[row].line, text,
                                 "may be a weight, or another number", options, error);
        }
    }
    return true;
}

/* Takes in what the comments and titles say, as SNAP's do, of direction and size. */
static bool read_preamble(Layout *layout, ScgBuilder *builder, GError **error)
{
    ScgInput *input = layout->input;
    const char *end = input->text;
    for (size_t line = 1; line < layout->sample[layout->top].line; line++)
        end = strchr(end, '\n') + 1;
    g_autofree char *text = g_strndup(input->text, MIN(end - input->text, SCG_SIGNATURE_BYTES));
    g_auto(GStrv) counts =
        scg_text_match(text, "\\bnodes: ?(\\d{1,18})[ ,;\t]+edges: ?(\\d{1,18})");
    if (counts != NULL)
        scg_builder_expect(builder, g_ascii_strtoll(counts[1], NULL, 10),
                           g_ascii_strtoll(counts[2], NULL, 10));
    if (layout->top > 0)
        scg_builder_expect(builder, count_in(layout, 0), count_in(layout, 1));
    if (input->directed != SCG_UNSAID || !scg_builder_is_directed(builder) ||
        strcasestr(text, "undirected") == NULL)
        return true;
    input->directed = SCG_NO;
    if (scg_text_matches(text, "^\"?[#%] ?undirected graph\\b"))
        return true;
    scg_fail(error, SCG_ERROR_INVALID, "the lines above the edges say \"undirected\"");
    return scg_input_offer(input, "undirected directed", error);
}

static bool is_one_of(const char *text, const char *const *words)
{
    while (*words != NULL && g_ascii_strcasecmp(text, *words) != 0)
        words++;
    return *words != NULL;
}

/* Gephi has a column Type, and Cytoscape one called directed. */
static bool read_direction(const Layout *layout, const ScgRows *rows, bool *both_ways,
                           GError **error)
{
    static const char *const UNDIRECTED[] = {"undirected", "mutual", "<->", NULL};
    static const char *const NO[] = {"false", "no", "0", NULL};
    static const char *const YES[] = {"true", "yes", "1", NULL};
    static const char *const DIRECTED[] = {"directed", "->", "", NULL};
    for (size_t column = 0; column < rows->count; column++)
        *both_ways |= column != layout->at.from && column != layout->at.to &&
                      is_one_of(rows->fields[column], UNDIRECTED);
    bool one_way = layout->one_way != NO_COLUMN;
    const char *text = scg_rows_field(rows, one_way ? layout->one_way : layout->two_way);
    *both_ways |= is_one_of(text, one_way ? NO : YES) || g_ascii_strcasecmp(text, "both") == 0;
    return *both_ways || is_one_of(text, one_way ? YES : NO) || is_one_of(text, DIRECTED) ||
           scg_input_ask(layout->input, rows->line, text, "is no direction that is known",
                         "directed undirected", error);
}

static bool read_weight(const Layout *layout, ScgBuilder *builder, const ScgRows *rows,
                        ScgFileEdge *edge, GError **error)
{
    static const char KEY[] = "'weight': ";
    if (layout->at.weight != NO_COLUMN)
        return scg_builder_read_weight(builder, scg_rows_field(rows, layout->at.weight), edge,
                                       error);
    const char *key = rows->count > 2 ? strstr(rows->buffer->str, KEY) : NULL;
    if (key == NULL)
        return true;
    /* NumPy's numbers are written np.int64(5). */
    const char *value = key + strlen(KEY);
    if (g_str_has_prefix(value, "np.") && strchr(value, '(') != NULL)
        value = strchr(value, '(') + 1;
    g_autofree char *text = g_strndup(value, strcspn(value, ",})"));
    return scg_builder_read_weight(builder, text, edge, error);
}

static bool check_row(const Layout *layout, const ScgRows *rows, GError **error)
{
    static const char *const ARROWS[] = {"->", "--", "<-", "<->", "=>", "-->", "→", NULL};
    const Row *top = &layout->sample[layout->top];
    size_t width = width_of(rows);
    const char *to = scg_rows_field(rows, layout->at.to);
    if (!g_ascii_isalnum(*to) && g_strv_contains(ARROWS, to))
        return scg_input_ask(layout->input, rows->line, to, "is not a node", "sif", error);
    /* R quotes every name, but not a missing one. */
    if ((g_str_equal(to, "NA") || g_str_equal(scg_rows_field(rows, layout->at.from), "NA")) &&
        layout->input->exact_names != SCG_YES && strchr(rows->buffer->str, '"') != NULL &&
        strstr(rows->buffer->str, "\"NA\"") == NULL)
        return scg_input_ask(layout->input, rows->line, "NA",
                             "may be a node, or a missing one; mend or remove the row",
                             "exact-names", error);
    /* A spreadsheet's last row often sums up the others. */
    if (rows->rest[strspn(rows->rest, " \t\n,;")] == '\0' &&
        scg_text_is_heading(rows->fields[0], "total|totals|grandtotal|sum"))
        return scg_text_refuse(
            rows->line, rows->fields[0],
            "looks like a footer; remove the row, or move it up if it is an edge", error);
    if (layout->heading != NULL)
        return width <= top->width ||
               scg_fail(error, SCG_ERROR_INVALID,
                        "line %zu has %zu fields, but the heading has %zu; put quotes round a name "
                        "that holds the separator",
                        rows->line, width, top->width);
    if (layout->input->columns != NULL)
        return true;
    if (g_str_has_suffix(rows->fields[0], ":"))
        return ask_which_columns(layout, rows->line, rows->fields[0],
                                 "may be a node before its neighbours", error);
    if (width == (top->has_attributes ? 2 : top->width))
        return true;
    scg_fail(error, SCG_ERROR_INVALID,
             "line %zu has %zu field%s, but line %zu makes an edge %zu; start a title with #, and "
             "quote a name that holds the separator",
             rows->line, width, width == 1 ? "" : "s", top->line,
             top->has_attributes ? 2 : top->width);
    return scg_input_offer(layout->input, width > 1 ? "adjlist 1,2" : "adjlist", error);
}

/* A comment that is as wide as an edge may be one. networkx writes no comments, and "%" starts them
 * only among numbers. */
static bool check_comment(const Layout *layout, const ScgBuilder *builder, const char *start,
                          GError **error)
{
    const Row *top = &layout->sample[layout->top];
    g_autofree char *comment = g_strndup(start, strcspn(start, "\n"));
    g_autoptr(ScgRows) row = scg_rows_new(comment, (char)layout->input->separator, NULL);
    bool may_be_edge =
        top->has_attributes ||
        (scg_builder_has_words(builder) && scg_rows_next(row) && row->count == top->width &&
         (g_str_equal(row->fields[0], "%") || scg_builder_has_name(builder, row->fields[0]) ||
          (strchr(row->fields[0], ' ') == NULL &&
           scg_builder_has_name(builder, scg_rows_field(row, layout->at.to)))));
    return !may_be_edge || scg_input_ask(layout->input, 0, comment, "may be a comment, or an edge",
                                         "comments no-comments", error);
}

/* SNAP and NumPy put the heading in the comment above the edges. */
static bool check_commented_heading(const Layout *layout, const char *start, GError **error)
{
    size_t from, to;
    g_autofree char *comment = g_strndup(start, strcspn(start, "\n"));
    g_autoptr(ScgRows) row =
        scg_rows_new(comment + strspn(comment, "#%/ \t"), (char)layout->input->separator, NULL);
    return layout->ends_are_named || !scg_rows_next(row) ||
           row->count != layout->sample[layout->top].width ||
           !scg_find_usual_ends(row->fields, &from, &to) ||
           (from == layout->at.from && to == layout->at.to) ||
           ask_between(layout, 0, comment, "may head the columns", from, to, error);
}

static bool read_edges(const Layout *layout, ScgBuilder *builder, GError **error)
{
    bool directions = layout->input->directed == SCG_UNSAID && scg_builder_is_directed(builder);
    g_autoptr(GPtrArray) comments = g_ptr_array_new();
    g_autoptr(ScgRows) rows = scg_delimited_rows(layout->input);
    rows->comments = comments;
    while (scg_rows_next(rows)) {
        if (rows->line < layout->sample[layout->first].line || repeats(rows, layout->heading))
            continue;
        if (rows->line == layout->sample[0].line && comments->len > 0 &&
            !check_commented_heading(layout, comments->pdata[comments->len - 1], error))
            return false;
        ScgFileEdge edge = {.weight = 1, .line = rows->line};
        if (!check_row(layout, rows, error) ||
            !scg_delimited_read_node(builder, rows, layout->at.from, &edge.from, error) ||
            !scg_delimited_read_node(builder, rows, layout->at.to, &edge.to, error) ||
            !read_weight(layout, builder, rows, &edge, error) ||
            (directions && rows->count > 2 &&
             !read_direction(layout, rows, &edge.both_ways, error)) ||
            !scg_builder_add(builder, edge, error))
            return false;
    }
    GString *notes = layout->input->notes;
    g_string_append_printf(notes, ", %s heading, columns %zu,%zu",
                           layout->heading != NULL ? "a" : "no", layout->at.from + 1,
                           layout->at.to + 1);
    if (layout->sample[layout->top].width > 2)
        g_string_append_printf(notes, " of %zu", layout->sample[layout->top].width);
    if (layout->top > 0)
        scg_text_append_count(notes, layout->top, "title row");
    if (comments->len > 0)
        scg_text_append_count(notes, comments->len, "comment line");
    if (!scg_rows_finish(rows, error))
        return false;
    for (guint i = 0; layout->input->comments != SCG_YES && i < comments->len; i++)
        if (!check_comment(layout, builder, comments->pdata[i], error))
            return false;
    return true;
}

bool scg_read_edge_list(ScgInput *input, ScgBuilder *builder, GError **error)
{
    g_auto(Layout) layout = {.input = input, .at = {0, 1, NO_COLUMN}};
    if (!scg_delimited_detect(input, false, error) || !take_sample(&layout, error) ||
        !find_heading(&layout, error) || !find_ends(&layout, error))
        return false;
    layout.one_way = headed(&layout, "direction|directed|isdirected|oneway");
    layout.two_way = headed(&layout, "undirected|isundirected|bidirectional|twoway");
    return check_other_columns(&layout, error) && find_weights(&layout, error) &&
           read_preamble(&layout, builder, error) && read_edges(&layout, builder, error);
}
