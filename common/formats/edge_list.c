/* Edge lists and CSV: reads the rows, and checks each against the layout of the file's top. */
#include <string.h>

#include "formats/edge_layout.h"
#include "formats/readers.h"

/* Takes in what the comments and titles say, as SNAP's do, of direction and size. */
static bool read_preamble(ScgEdgeLayout *layout, ScgBuilder *builder, GError **error)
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
        scg_builder_expect(builder, scg_edge_layout_count_in(layout, 0),
                           scg_edge_layout_count_in(layout, 1));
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
static bool read_direction(const ScgEdgeLayout *layout, const ScgRows *rows, bool *both_ways,
                           GError **error)
{
    static const char *const UNDIRECTED[] = {"undirected", "mutual", "<->", NULL};
    static const char *const NO[] = {"false", "no", "0", NULL};
    static const char *const YES[] = {"true", "yes", "1", NULL};
    static const char *const DIRECTED[] = {"directed", "->", "", NULL};
    for (size_t column = 0; column < rows->count; column++)
        *both_ways |= column != layout->at.from && column != layout->at.to &&
                      is_one_of(rows->fields[column], UNDIRECTED);
    bool one_way = layout->one_way != SCG_NO_COLUMN;
    const char *text = scg_rows_field(rows, one_way ? layout->one_way : layout->two_way);
    *both_ways |= is_one_of(text, one_way ? NO : YES) || g_ascii_strcasecmp(text, "both") == 0;
    return *both_ways || is_one_of(text, one_way ? YES : NO) || is_one_of(text, DIRECTED) ||
           scg_input_ask(layout->input, rows->line, text, "is no direction that is known",
                         "directed undirected", error);
}

static bool read_weight(const ScgEdgeLayout *layout, ScgBuilder *builder, const ScgRows *rows,
                        ScgFileEdge *edge, GError **error)
{
    static const char KEY[] = "'weight': ";
    if (layout->at.weight != SCG_NO_COLUMN)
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

static bool check_row(const ScgEdgeLayout *layout, const ScgRows *rows, GError **error)
{
    static const char *const ARROWS[] = {"->", "--", "<-", "<->", "=>", "-->", "→", NULL};
    const ScgSampleRow *top = &layout->sample[layout->top];
    size_t width = scg_edge_row_width(rows);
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
        return scg_edge_layout_ask_columns(layout, rows->line, rows->fields[0],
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
static bool check_comment(const ScgEdgeLayout *layout, const ScgBuilder *builder, const char *start,
                          GError **error)
{
    const ScgSampleRow *top = &layout->sample[layout->top];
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
static bool check_commented_heading(const ScgEdgeLayout *layout, const char *start, GError **error)
{
    size_t from, to;
    g_autofree char *comment = g_strndup(start, strcspn(start, "\n"));
    g_autoptr(ScgRows) row =
        scg_rows_new(comment + strspn(comment, "#%/ \t"), (char)layout->input->separator, NULL);
    return layout->ends_are_named || !scg_rows_next(row) ||
           row->count != layout->sample[layout->top].width ||
           !scg_find_usual_ends(row->fields, &from, &to) ||
           (from == layout->at.from && to == layout->at.to) ||
           scg_edge_layout_ask_between(layout, 0, comment, "may head the columns", from, to, error);
}

static bool read_edges(const ScgEdgeLayout *layout, ScgBuilder *builder, GError **error)
{
    bool directions = layout->input->directed == SCG_UNSAID && scg_builder_is_directed(builder);
    g_autoptr(GPtrArray) comments = g_ptr_array_new();
    g_autoptr(ScgRows) rows = scg_delimited_rows(layout->input);
    rows->comments = comments;
    while (scg_rows_next(rows)) {
        if (rows->line < layout->sample[layout->first].line ||
            scg_edge_row_repeats(rows, layout->heading))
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
    g_auto(ScgEdgeLayout) layout = {0};
    return scg_edge_layout_detect(&layout, input, error) &&
           read_preamble(&layout, builder, error) && read_edges(&layout, builder, error);
}
