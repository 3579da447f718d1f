/* Graph formats that say how many nodes there are, and number them: Gset, KONECT, Matrix Market,
 * DIMACS and Pajek. */
#include <string.h>

#include "formats/delimited.h"
#include "formats/readers.h"

#define USUAL_COLUMNS ((ScgEdgeColumns){0, 1, 2})

/* Reads how many nodes there are from the row's `column`. They count from `first`. */
static bool read_size(ScgBuilder *builder, const ScgRows *rows, size_t column, guint32 first,
                      GError **error)
{
    gint64 count;
    return scg_rows_int(rows, column, 0, G_MAXINT64, "a count of nodes", &count, error) &&
           scg_builder_number(builder, count, first, error);
}

static bool read_edge_count(ScgBuilder *builder, const ScgRows *rows, size_t column, GError **error)
{
    gint64 count;
    if (!scg_rows_int(rows, column, 0, G_MAXINT64, "a count of edges", &count, error))
        return false;
    scg_builder_expect(builder, -1, count);
    return true;
}

/* Reads "from to [weight]", starting at the column `first`. */
static bool read_edge(ScgBuilder *builder, const ScgRows *rows, const ScgEdgeColumns *columns,
                      size_t first, bool both_ways, GError **error)
{
    ScgFileEdge edge = {.weight = 1, .line = rows->line, .both_ways = both_ways};
    const char *weight = scg_rows_field(rows, first + columns->weight);
    return scg_builder_read_node(builder, rows, first + columns->from, &edge.from, error) &&
           scg_builder_read_node(builder, rows, first + columns->to, &edge.to, error) &&
           (*weight == '\0' || scg_builder_read_weight(builder, weight, &edge, error)) &&
           scg_builder_add(builder, edge, error);
}

/* Reads the rows below the line of counts. Each has `width` fields, or if that is 0 as many as the
 * first. */
static bool read_counted_edges(const ScgInput *input, ScgBuilder *builder, ScgRows *rows,
                               size_t width, bool both_ways, GError **error)
{
    ScgEdgeColumns columns = USUAL_COLUMNS;
    if (!scg_find_given_columns(input, NULL, &columns, error) ||
        !read_edge_count(builder, rows, rows->count - 1, error))
        return false;
    while (scg_rows_next(rows)) {
        width = width > 0 ? width : CLAMP(rows->count, 2, 3);
        if (rows->count != width)
            return scg_fail(error, SCG_ERROR_INVALID,
                            "line %zu has %zu fields, but an edge here has %zu", rows->line,
                            rows->count, width);
        if (!read_edge(builder, rows, &columns, 0, both_ways, error))
            return false;
    }
    return scg_rows_finish(rows, error);
}

/* Moves past any titles to "n m" or "n n m". */
static bool find_counts(ScgRows *rows, gint64 *nodes, gint64 *edges)
{
    for (int titles = 0; titles <= SCG_MAX_TITLE_ROWS && scg_rows_next(rows); titles++)
        if (scg_text_is_number(rows->fields[0]))
            return (rows->count == 2 ||
                    (rows->count == 3 && g_str_equal(rows->fields[0], rows->fields[1]))) &&
                   scg_text_to_int(rows->fields[0], nodes) &&
                   scg_text_to_int(rows->fields[rows->count - 1], edges);
    return false;
}

/* Whether the rest of the rows are `edges` edges among `nodes` nodes, which count from `first`. */
static bool counts_hold(ScgRows *rows, gint64 nodes, gint64 edges, guint32 *first)
{
    gint64 least = 1, most = 0, end;
    for (; edges >= 0 && most <= nodes && scg_rows_next(rows); edges--) {
        for (size_t i = 0; i < 2; i++) {
            if (!scg_text_to_int(scg_rows_field(rows, i), &end) || end < 0)
                return false;
            least = MIN(least, end);
            most = MAX(most, end);
        }
    }
    *first = least > 0 || most >= nodes;
    return edges == 0 && most - least < nodes;
}

ScgFit scg_fit_counted(const ScgInput *input)
{
    gint64 nodes, edges;
    guint32 first;
    g_autoptr(ScgRows) top = scg_delimited_rows(input);
    if (!find_counts(top, &nodes, &edges) || nodes <= 0 || edges <= 0)
        return SCG_FIT_NONE;
    size_t width = top->count;
    if (width == 2 && scg_rows_next(top) && top->count == 3 &&
        !scg_starts_attributes(top->fields[2]) && (!scg_rows_next(top) || top->count == 3))
        return SCG_FIT_ALONE;
    g_autoptr(ScgRows) rows = scg_delimited_rows(input);
    return find_counts(rows, &nodes, &edges) && counts_hold(rows, nodes, edges, &first)
               ? SCG_FIT_BESIDE_EDGES
               : SCG_FIT_NONE;
}

bool scg_read_counted(ScgInput *input, ScgBuilder *builder, GError **error)
{
    gint64 nodes, edges;
    guint32 first = 1;
    g_autoptr(ScgRows) ahead = scg_delimited_rows(input);
    g_autoptr(ScgRows) rows = scg_delimited_rows(input);
    if (!find_counts(ahead, &nodes, &edges) || !find_counts(rows, &nodes, &edges))
        return scg_fail(error, SCG_ERROR_INVALID,
                        "the first row must count the nodes and the edges");
    counts_hold(ahead, nodes, edges, &first);
    /* Its weights are part of the graph in every lab. */
    if (input->weighted == SCG_UNSAID)
        input->weighted = SCG_YES;
    return read_size(builder, rows, 0, first, error) &&
           read_counted_edges(input, builder, rows, 0, false, error);
}

/* The two sides of a bipartite network each count their nodes from 1. */
static bool name_konect_node(ScgBuilder *builder, const char *side, gint64 number, size_t line,
                             guint32 *node, GError **error)
{
    char name[32];
    g_snprintf(name, sizeof name, "%s%ld", side, number);
    return scg_builder_name(builder, name, line, node, error);
}

/* The second line may be "% EDGES LEFT RIGHT". */
static bool read_konect_counts(const ScgInput *input, ScgBuilder *builder, const char *const *sides,
                               GError **error)
{
    g_auto(GStrv) counts =
        scg_text_match(input->text, "^% ?(\\d{1,18})[ \t](\\d{1,9})[ \t](\\d{1,9})[ \t]*$");
    gint64 total = 0;
    for (size_t side = 0; counts != NULL && side < (*sides[0] != '\0' ? 2 : 1); side++) {
        gint64 count = g_ascii_strtoll(counts[2 + side], NULL, 10);
        total += count;
        if (!scg_input_check_declared(input, total, "nodes", error))
            return false;
        guint32 node;
        for (gint64 number = 1; number <= count; number++)
            if (!name_konect_node(builder, sides[side], number, 2, &node, error))
                return false;
        scg_builder_expect(builder, total, g_ascii_strtoll(counts[1], NULL, 10));
    }
    return true;
}

bool scg_read_konect(ScgInput *input, ScgBuilder *builder, GError **error)
{
    g_auto(GStrv) banner = scg_text_match(input->text, SCG_KONECT_BANNER);
    bool bipartite = banner != NULL && scg_text_starts(banner[1], "bip");
    bool symmetric = banner != NULL && scg_text_starts(banner[1], "sym");
    const char *sides[] = {bipartite ? "left-" : "", bipartite ? "right-" : ""};
    ScgEdgeColumns columns = USUAL_COLUMNS;
    if (!scg_find_given_columns(input, NULL, &columns, error) ||
        !read_konect_counts(input, builder, sides, error))
        return false;
    g_autoptr(ScgRows) rows = scg_delimited_rows(input);
    while (scg_rows_next(rows)) {
        ScgFileEdge edge = {.weight = 1, .line = rows->line, .both_ways = symmetric};
        const char *weight = scg_rows_field(rows, columns.weight);
        if (*weight == '-' && banner != NULL && strcasestr(banner[0], "dynamic") != NULL)
            return scg_text_refuse(rows->line, weight,
                                   "takes an edge away; keep the edges of one moment", error);
        gint64 from, to;
        if (!scg_rows_int(rows, columns.from, 0, G_MAXINT64, "a node", &from, error) ||
            !scg_rows_int(rows, columns.to, 0, G_MAXINT64, "a node", &to, error) ||
            !name_konect_node(builder, sides[columns.from > 0], from, rows->line, &edge.from,
                              error) ||
            !name_konect_node(builder, sides[columns.to > 0], to, rows->line, &edge.to, error) ||
            (*weight != '\0' && !scg_builder_read_weight(builder, weight, &edge, error)) ||
            !scg_builder_add(builder, edge, error))
            return false;
    }
    return scg_rows_finish(rows, error);
}

bool scg_read_matrix_market(ScgInput *input, ScgBuilder *builder, GError **error)
{
    g_auto(GStrv) banner = scg_text_match(
        input->text,
        "%MatrixMarket\\s+matrix\\s+coordinate\\s+(?:(pattern)|real|double|integer)\\s+"
        "(?:(symmetric)|general)()");
    if (banner == NULL)
        return scg_fail(error, SCG_ERROR_INVALID,
                        "line 1: a graph is a coordinate matrix of real numbers, general or "
                        "symmetric");
    g_autoptr(ScgRows) rows = scg_delimited_rows(input);
    if (!scg_rows_next(rows) || rows->count != 3 || strcmp(rows->fields[0], rows->fields[1]) != 0)
        return scg_fail(error, SCG_ERROR_INVALID,
                        "line %zu: a graph is a square matrix; its size line is \"n n edges\"",
                        MAX(rows->line, 1));
    return read_size(builder, rows, 0, 1, error) &&
           read_counted_edges(input, builder, rows, *banner[1] != '\0' ? 0 : 3, *banner[2] != '\0',
                              error);
}

bool scg_read_dimacs_graph(ScgInput *input, ScgBuilder *builder, GError **error)
{
    g_autoptr(ScgRows) rows =
        scg_rows_new(input->text, ' ', (const char *const[]){"c", "#", "%", NULL});
    ScgEdgeColumns columns = USUAL_COLUMNS;
    bool good = scg_find_given_columns(input, NULL, &columns, error), sized = false;
    while (good && scg_rows_next(rows)) {
        const char *word = rows->fields[0];
        if (!sized && strcmp(word, "p") == 0)
            good = sized =
                read_size(builder, rows, 2, 1, error) && read_edge_count(builder, rows, 3, error);
        else if (sized && (strcmp(word, "e") == 0 || strcmp(word, "a") == 0) && rows->count <= 4)
            good = read_edge(builder, rows, &columns, 1, word[0] == 'e', error);
        else if (strcmp(word, "n") != 0)
            good = scg_text_refuse(rows->line, word,
                                   "does not start \"p edge NODES EDGES\", or an edge below that",
                                   error);
    }
    return good && scg_rows_finish(rows, error);
}

typedef enum { PAJEK_START, PAJEK_VERTICES, PAJEK_PAIRS, PAJEK_LISTS, PAJEK_OTHER } PajekSection;

typedef struct {
    const ScgInput *input;
    ScgBuilder *builder;
    ScgEdgeColumns columns;
    PajekSection section;
    bool both_ways;
    gint64 promised, pairs; /* of this section; it promises with "*Arcs 3", else -1 */
} Pajek;

static bool close_section(const Pajek *pajek, GError **error)
{
    return pajek->section != PAJEK_PAIRS || pajek->promised < 0 ||
           scg_input_check_count(pajek->input, pajek->promised, pajek->pairs, "edges", error);
}

static bool open_section(Pajek *pajek, const ScgRows *rows, GError **error)
{
    const char *word = rows->fields[0];
    PajekSection before = pajek->section;
    if (before == PAJEK_START && scg_text_is_heading(word, "network"))
        return true;
    if (before == PAJEK_START && scg_text_is_heading(word, "vertices")) {
        pajek->section = PAJEK_VERTICES;
        return read_size(pajek->builder, rows, 1, 1, error);
    }
    if (before == PAJEK_START)
        return scg_text_refuse(rows->line, word, "comes before *Vertices", error);
    pajek->both_ways = scg_text_starts(word, "*edges");
    pajek->pairs = 0;
    if (rows->count != 2 || !scg_text_to_int(rows->fields[1], &pajek->promised))
        pajek->promised = -1;
    if (scg_text_is_heading(word, "arcs|edges"))
        pajek->section = PAJEK_PAIRS;
    else if (scg_text_is_heading(word, "arcslist|edgeslist"))
        pajek->section = PAJEK_LISTS;
    else if (scg_text_is_heading(word, "partition|vector|permutation|cluster") ||
             (before == PAJEK_OTHER && scg_text_is_heading(word, "vertices")))
        pajek->section = PAJEK_OTHER;
    else
        return scg_text_refuse(rows->line, word,
                               "cannot be read; save one network, as *Arcs or *Edges", error);
    return true;
}

static bool read_pajek_row(Pajek *pajek, const ScgRows *rows, GError **error)
{
    if (rows->fields[0][0] == '*')
        return close_section(pajek, error) && open_section(pajek, rows, error);
    /* Words above the vertices are a title. */
    if (pajek->section == PAJEK_START)
        return !scg_text_is_number(rows->fields[0]) ||
               scg_text_refuse(rows->line, rows->fields[0], "comes before *Vertices", error);
    if (pajek->section == PAJEK_OTHER)
        return true;
    if (pajek->section == PAJEK_PAIRS) {
        /* How to draw the edge may stand in the place of its weight. */
        ScgEdgeColumns columns = pajek->columns;
        pajek->pairs++;
        if (g_ascii_isalpha(*scg_rows_field(rows, columns.weight)))
            columns.weight = rows->count;
        return read_edge(pajek->builder, rows, &columns, 0, pajek->both_ways, error);
    }
    guint32 node;
    if (!scg_builder_read_node(pajek->builder, rows, 0, &node, error))
        return false;
    if (pajek->section == PAJEK_VERTICES)
        scg_builder_label(pajek->builder, node, scg_rows_field(rows, 1));
    for (size_t i = 1; pajek->section == PAJEK_LISTS && i < rows->count; i++)
        if (!read_edge(pajek->builder, rows, &(ScgEdgeColumns){0, i, rows->count}, 0,
                       pajek->both_ways, error))
            return false;
    return true;
}

bool scg_read_pajek(ScgInput *input, ScgBuilder *builder, GError **error)
{
    Pajek pajek = {.input = input, .builder = builder, .columns = USUAL_COLUMNS};
    if (!scg_find_given_columns(input, NULL, &pajek.columns, error))
        return false;
    input->separator = ' ';
    g_autoptr(ScgRows) rows = scg_delimited_rows(input);
    while (scg_rows_next(rows))
        if (!read_pajek_row(&pajek, rows, error))
            return false;
    return scg_rows_finish(rows, error) && close_section(&pajek, error) &&
           (pajek.section > PAJEK_VERTICES ||
            scg_fail(error, SCG_ERROR_INVALID,
                     "*Vertices and then *Arcs or *Edges are needed; the file may be cut short"));
}
