#include "formats/edge_layout.h"

#define INDEX_WORDS "|id|index|no|nr|row|edge|edgeid|key|unnamed0"
#define TIME_WORDS "t|time|timestamp|date|datetime|day|year"
#define MISSING_WORDS "|na|nan|null|none|unknown"

void scg_edge_layout_clear(ScgEdgeLayout *layout)
{
    for (size_t i = 0; i < layout->count; i++)
        g_strfreev(layout->sample[i].cells);
}

size_t scg_edge_row_width(const ScgRows *rows)
{
    size_t width = MIN(rows->count, 2);
    while (width < rows->count && !scg_starts_attributes(rows->fields[width]) &&
           !(rows->separator == ' ' && g_str_equal(rows->fields[width], "#")))
        width++;
    return width;
}

/* R's write.table quotes the rows' numbers, and gives their column no heading. */
static void head_row_numbers(ScgSampleRow *top, const ScgRows *below)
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

static bool take_sample(ScgEdgeLayout *layout, GError **error)
{
    g_autoptr(ScgRows) rows = scg_delimited_rows(layout->input);
    while (layout->count < SCG_SAMPLE_ROWS && scg_rows_next(rows)) {
        size_t width = scg_edge_row_width(rows);
        if (rows->count > SCG_MAX_FILE_COLUMNS) {
            scg_fail(error, SCG_ERROR_LIMIT, "line %zu: an edge list may have %d columns",
                     rows->line, SCG_MAX_FILE_COLUMNS);
            return scg_input_offer(layout->input, "adjlist matrix", error);
        }
        if (layout->count == 1 && rows->separator != ',' && layout->sample[0].width > 1)
            head_row_numbers(layout->sample, rows);
        layout->sample[layout->count++] =
            (ScgSampleRow){g_strdupv(rows->fields), width, rows->line,
                           scg_starts_attributes(scg_rows_field(rows, width))};
    }
    return scg_rows_finish(rows, error) &&
           (layout->count > 0 || scg_fail(error, SCG_ERROR_INVALID, "the file has no edges"));
}

static const char *cell(const ScgEdgeLayout *layout, size_t row, size_t column)
{
    return row < layout->count && column < layout->sample[row].width
               ? layout->sample[row].cells[column]
               : "";
}

static bool is_word(const char *text)
{
    return !scg_text_is_number(text) && !scg_text_is_heading(text, MISSING_WORDS);
}

static bool ends_are_numbers(const ScgEdgeLayout *layout, size_t row)
{
    return scg_text_is_number(cell(layout, row, layout->at.from)) &&
           scg_text_is_number(cell(layout, row, layout->at.to));
}

/* Whether `column` has numbers, and no word, from `row` down. */
static bool holds_numbers(const ScgEdgeLayout *layout, size_t row, size_t column)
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
static GHashTable *values_of(const ScgEdgeLayout *layout, size_t row, size_t column)
{
    GHashTable *values = g_hash_table_new(scg_text_hash, g_str_equal);
    for (; row < layout->count; row++)
        g_hash_table_add(values, (char *)cell(layout, row, column));
    return values;
}

/* Whether some value of the edges' column `b` is in their column `a` too. */
static bool columns_meet(const ScgEdgeLayout *layout, size_t a, size_t b)
{
    g_autoptr(GHashTable) values = values_of(layout, layout->first, a);
    for (size_t row = layout->first; row < layout->count; row++)
        if (g_hash_table_contains(values, cell(layout, row, b)))
            return true;
    return false;
}

gint64 scg_edge_layout_count_in(const ScgEdgeLayout *layout, size_t row)
{
    gint64 count;
    return row < 2 && layout->sample[row].width == 1 &&
                   scg_text_to_int(cell(layout, row, 0), &count) && count > 1
               ? count
               : -1;
}

/* Whether `row` has the headings that the owner gave or, if none, the usual words. */
static bool names_ends(ScgEdgeLayout *layout, size_t row)
{
    size_t from, to;
    if (row >= layout->count)
        return false;
    if (layout->by_name)
        return scg_find_given_columns(layout->input, layout->sample[row].cells, &layout->at, NULL);
    return scg_find_usual_ends(layout->sample[row].cells, &from, &to);
}

/* Whether the rows above `top` cannot be edges or nodes. */
static bool are_titles(const ScgEdgeLayout *layout, size_t top, bool over_heading)
{
    g_autoptr(GHashTable) sources = values_of(layout, top, layout->at.from);
    g_autoptr(GHashTable) targets = values_of(layout, top, layout->at.to);
    for (size_t i = 0; i < top; i++) {
        const ScgSampleRow *row = &layout->sample[i];
        if (scg_edge_layout_count_in(layout, i) >= 0)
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
static size_t count_titles(ScgEdgeLayout *layout)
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
    return layout->count > 2 && scg_edge_layout_count_in(layout, 0) >= 0
               ? 1 + (scg_edge_layout_count_in(layout, 1) >= 0)
               : 0;
}

bool scg_edge_row_repeats(const ScgRows *rows, char *const *row)
{
    return row != NULL && g_strv_equal((const char *const *)rows->fields, (const char *const *)row);
}

/* Whether one of the top row's cells is an end of an edge anywhere below. */
static bool top_recurs(const ScgEdgeLayout *layout, size_t from, size_t to)
{
    const ScgSampleRow *top = &layout->sample[layout->top];
    const char *ends[] = {cell(layout, layout->top, from), cell(layout, layout->top, to), NULL};
    /* Beside a word, a number may be a count, and that it recurs shows nothing. */
    for (size_t i = 0; i < 2; i++)
        if (scg_text_is_number(ends[i]))
            ends[i] = ends[1 - i];
    g_autoptr(ScgRows) rows = scg_delimited_rows(layout->input);
    while (scg_rows_next(rows))
        if (rows->line > top->line && !scg_edge_row_repeats(rows, top->cells) &&
            (g_strv_contains(ends, scg_rows_field(rows, from)) ||
             g_strv_contains(ends, scg_rows_field(rows, to))))
            return true;
    return false;
}

/* Whether the top row is a heading, as far as the file shows. */
static ScgSaid judge_top(ScgEdgeLayout *layout)
{
    size_t top = layout->top, from = layout->at.from, to = layout->at.to;
    const ScgSampleRow *row = &layout->sample[top];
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

static bool find_heading(ScgEdgeLayout *layout, GError **error)
{
    ScgInput *input = layout->input;
    layout->by_name = !scg_find_given_columns(input, NULL, &layout->at, NULL);
    layout->top = input->heading == SCG_NO ? 0 : count_titles(layout);
    const ScgSampleRow *top = &layout->sample[layout->top];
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

static size_t headed(const ScgEdgeLayout *layout, const char *words)
{
    for (size_t i = 0; layout->heading != NULL && layout->heading[i] != NULL; i++)
        if (i != layout->at.from && i != layout->at.to &&
            scg_text_is_heading(layout->heading[i], words))
            return i;
    return SCG_NO_COLUMN;
}

bool scg_edge_layout_ask_between(const ScgEdgeLayout *layout, size_t line, const char *text,
                                 const char *problem, size_t from, size_t to, GError **error)
{
    g_autofree char *options = g_strdup_printf("%zu,%zu %zu,%zu", from + 1, to + 1,
                                               layout->at.from + 1, layout->at.to + 1);
    return scg_input_ask(layout->input, line, text, problem, options, error);
}

static bool find_ends(ScgEdgeLayout *layout, GError **error)
{
    char **heading = layout->heading;
    const ScgSampleRow *top = &layout->sample[layout->top];
    layout->ends_are_named = true;
    if (layout->input->columns != NULL)
        return scg_find_given_columns(layout->input, heading, &layout->at, error);
    if (heading != NULL && scg_find_usual_ends(heading, &layout->at.from, &layout->at.to)) {
        if (MIN(layout->at.from, layout->at.to) > 1 &&
            scg_text_is_heading(heading[layout->at.from], "from") &&
            is_word(cell(layout, layout->first, 0)) && columns_meet(layout, 0, 1))
            return scg_edge_layout_ask_between(layout, top->line, heading[layout->at.from],
                                               "may head a node, or the start of a period", 0, 1,
                                               error);
        /* An arc runs from its tail, but a triple from its head. */
        return layout->at.to != 0 || !scg_text_is_heading(heading[0], "head") ||
               scg_edge_layout_ask_between(layout, top->line, heading[0], "may be either end", 0,
                                           layout->at.from, error);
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
        return scg_edge_layout_ask_between(layout, top->line, heading[layout->at.from],
                                           "may head a node, or the time of an edge", layout->at.to,
                                           layout->at.to + 1, error);
    const char *to = cell(layout, layout->top, layout->at.to);
    if (*heading[layout->at.from] == '\0' ||
        scg_text_is_heading(to, "weight|label|neighbours|neighbors|successors|targets"))
        return scg_input_ask(layout->input, top->line, to, "may not head the far ends of edges",
                             "1,2 heading:adjlist matrix", error);
    return true;
}

bool scg_edge_layout_ask_columns(const ScgEdgeLayout *layout, size_t line, const char *text,
                                 const char *problem, GError **error)
{
    const char *options = layout->at.from == 1       ? "2,3 1,2"
                          : layout->heading != NULL  ? "1,2 2,3 1,3"
                          : scg_text_is_number(text) ? "1,2 1,2,3 2,3 adjlist sif"
                                                     : "1,2 2,3 adjlist sif";
    return scg_input_ask(layout->input, line, text, problem, options, error);
}

/* Whether rows of numbers could each be a node and its neighbours. */
static bool may_be_adjacency_list(const ScgEdgeLayout *layout, GHashTable *sources)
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
static bool may_be_matrix(const ScgEdgeLayout *layout)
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
static bool check_other_columns(const ScgEdgeLayout *layout, GError **error)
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
                return scg_edge_layout_ask_columns(layout, layout->sample[row].line, text,
                                                   "may be a node, or say something of an edge",
                                                   error);
        }
    }
    return true;
}

/* A column of numbers that is not headed "weight" may hold weights, or years. */
static bool find_weights(ScgEdgeLayout *layout, GError **error)
{
    ScgInput *input = layout->input;
    if (layout->at.weight == SCG_NO_COLUMN)
        layout->at.weight = headed(layout, "weight|weights|edgeweight");
    bool wanted = input->weighted == SCG_YES ||
                  (input->weighted == SCG_UNSAID && input->file->weights != SCG_WEIGHTS_UNUSED);
    if (layout->at.weight != SCG_NO_COLUMN || !wanted)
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

bool scg_edge_layout_detect(ScgEdgeLayout *layout, ScgInput *input, GError **error)
{
    layout->input = input;
    layout->at = (ScgEdgeColumns){0, 1, SCG_NO_COLUMN};
    if (!scg_delimited_detect(input, false, error) || !take_sample(layout, error) ||
        !find_heading(layout, error) || !find_ends(layout, error))
        return false;
    layout->one_way = headed(layout, "direction|directed|isdirected|oneway");
    layout->two_way = headed(layout, "undirected|isundirected|bidirectional|twoway");
    return check_other_columns(layout, error) && find_weights(layout, error);
}
