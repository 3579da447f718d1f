/* Formats that give a node and then its neighbours: adjacency lists, SIF, NCOL and LGL. */
#include <string.h>

#include "formats/delimited.h"
#include "formats/readers.h"

/* Reads the row's first field as a node, and an edge to each field from `column` on. A `relation`
 * that is an arrow gives the direction. */
static bool read_neighbours(ScgBuilder *builder, const ScgRows *rows, size_t column,
                            const char *relation, GError **error)
{
    bool backwards = g_str_equal(relation, "<-");
    ScgFileEdge edge = {.weight = 1,
                        .line = rows->line,
                        .both_ways = g_str_equal(relation, "--") || g_str_equal(relation, "<->")};
    guint32 node, other;
    if (!scg_delimited_read_node(builder, rows, 0, &node, error))
        return false;
    for (; column < rows->count; column++) {
        if (!scg_delimited_read_node(builder, rows, column, &other, error))
            return false;
        edge.from = backwards ? other : node;
        edge.to = backwards ? node : other;
        if (!scg_builder_add(builder, edge, error))
            return false;
    }
    return true;
}

/* Below its three lines of comment, networkx gives every node a row of its own. That shows up a
 * name that has a space. */
static bool read_networkx_list(ScgInput *input, ScgBuilder *builder, GError **error)
{
    g_autoptr(ScgRows) rows = scg_rows_new(input->text, (char)input->separator, NULL);
    while (scg_rows_next(rows)) {
        guint32 node;
        if (rows->line > 3 &&
            !(scg_builder_declare(builder, rows->fields[0], rows->line, &node, error) &&
              read_neighbours(builder, rows, 1, "", error)))
            return false;
    }
    if (!scg_rows_finish(rows, error))
        return false;
    /* It writes an undirected edge once, towards the later row, and does not say so. */
    if (input->directed == SCG_UNSAID && scg_builder_is_directed(builder))
        g_string_append(input->notes, ", as written (:undirected runs edges both ways)");
    return true;
}

bool scg_read_adjacency_list(ScgInput *input, ScgBuilder *builder, GError **error)
{
    if (scg_text_matches(input->text, SCG_NETWORKX_LIST))
        return read_networkx_list(input, builder, error);
    if (!scg_delimited_detect(input, true, error))
        return false;
    g_autoptr(ScgRows) rows = scg_delimited_rows(input);
    if (input->heading == SCG_YES)
        scg_rows_next(rows);
    while (scg_rows_next(rows)) {
        char *node = rows->fields[0];
        if (rows->separator != ' ' && strstr(node, ": ") != NULL)
            return scg_text_refuse(
                rows->line, node, "is a node and a neighbour; use one separator throughout", error);
        if (g_str_has_suffix(node, ":"))
            node[strlen(node) - 1] = '\0';
        const char *second = scg_rows_field(rows, 1);
        size_t first = 1 + (g_str_equal(second, ":") || g_str_equal(second, "->"));
        if (!read_neighbours(builder, rows, first, "", error))
            return false;
    }
    return scg_rows_finish(rows, error);
}

bool scg_read_sif(ScgInput *input, ScgBuilder *builder, GError **error)
{
    /* Cytoscape's rule: tabs part the fields if the file has any. */
    const ScgGraphFormat *sif = scg_graph_format("sif");
    const char *extension = input->file->name != NULL ? strrchr(input->file->name, '.') : NULL;
    if (input->separator == 0 && extension != NULL && scg_graph_format(extension) == sif)
        input->separator = strchr(input->text, '\t') != NULL ? '\t' : ' ';
    if (!scg_delimited_detect(input, true, error))
        return false;
    g_autoptr(ScgRows) rows = scg_delimited_rows(input);
    rows->tabs_may_be_spaces = false;
    if (input->heading == SCG_YES)
        scg_rows_next(rows);
    size_t edges = 0;
    for (; scg_rows_next(rows); edges += rows->count > 2) {
        const char *relation = scg_rows_field(rows, 1);
        if (rows->count == 2)
            return scg_text_refuse(rows->line, relation,
                                   "is a relation to no node; a row is NODE RELATION NODE", error);
        if (!read_neighbours(builder, rows, 2, relation, error))
            return false;
    }
    return scg_rows_finish(rows, error) &&
           (edges > 0 || scg_fail(error, SCG_ERROR_INVALID,
                                  "the file has no edges; a row is NODE RELATION NODE"));
}

/* Reads "NODE [WEIGHT]", from `column` to the end of the row, as the far end of `edge`. */
static bool read_far_end(ScgBuilder *builder, const ScgRows *rows, size_t column, ScgFileEdge edge,
                         GError **error)
{
    const char *weight = scg_rows_field(rows, column + 1);
    if (rows->count > column + 2 || (*weight != '\0' && !scg_text_is_number(weight)))
        return scg_text_refuse(rows->line, rows->fields[rows->count - 1],
                               "is not a weight; a name here has no spaces", error);
    edge.weight = 1;
    edge.line = rows->line;
    return scg_delimited_read_node(builder, rows, column, &edge.to, error) &&
           (*weight == '\0' || scg_builder_read_weight(builder, weight, &edge, error)) &&
           scg_builder_add(builder, edge, error);
}

bool scg_read_ncol(ScgInput *input, ScgBuilder *builder, GError **error)
{
    g_autoptr(ScgRows) rows = scg_rows_new(input->text, ' ', (const char *const[]){"# ", NULL});
    ScgFileEdge edge = {0};
    while (scg_rows_next(rows))
        if (!scg_delimited_read_node(builder, rows, 0, &edge.from, error) ||
            !read_far_end(builder, rows, 1, edge, error))
            return false;
    return scg_rows_finish(rows, error);
}

static bool starts_lgl_node(const ScgRows *rows)
{
    return rows->count == 2 && g_str_equal(rows->fields[0], "#");
}

bool scg_read_lgl(ScgInput *input, ScgBuilder *builder, GError **error)
{
    g_autoptr(ScgRows) rows = scg_rows_new(input->text, ' ', NULL);
    ScgFileEdge edge = {0};
    for (bool started = false; scg_rows_next(rows); started = true) {
        if (!started && !starts_lgl_node(rows))
            return scg_text_refuse(rows->line, rows->fields[0], "comes before \"# NODE\"", error);
        if (!(starts_lgl_node(rows) ? scg_delimited_read_node(builder, rows, 1, &edge.from, error)
                                    : read_far_end(builder, rows, 0, edge, error)))
            return false;
    }
    return scg_rows_finish(rows, error);
}

/* With weights, LGL looks like an edge list with comments of one word. */
ScgFit scg_fit_lgl(const ScgInput *input)
{
    g_autoptr(ScgRows) rows = scg_rows_new(input->text, ' ', NULL);
    bool has_edge = false, shows = false;
    for (bool started = false; scg_rows_next(rows); started = true) {
        if (starts_lgl_node(rows)) {
            shows |= has_edge;
            continue;
        }
        if (!started || rows->count != 2 || !scg_text_is_number(rows->fields[1]))
            return SCG_FIT_NONE;
        has_edge = true;
        shows |= !scg_text_is_number(rows->fields[0]);
    }
    return shows ? SCG_FIT_BESIDE_EDGES : SCG_FIT_NONE;
}
