#include "cli/output/drawing.h"

#include "value/formula.h"
#include "value/graph.h"

#include <stdlib.h>

enum { MAX_NODES = 16, MAX_EDGES = 32, MAX_CLAUSES = 16, MAX_LITERALS = 96 };

/* A node is a row, and an edge a column that runs from one end's row to the other's:
 *
 *     (0)─┬─╮
 *         ▼ │
 *     (1)─╯ │
 *           ▼
 *     (2)───╯
 */

static bool is_end(ScgEdge edge, guint32 node)
{
    return edge.from == node || edge.to == node;
}

/* `goes_on`: the node's line continues to an edge further right. */
static const char *node_cell(ScgEdge edge, guint32 node, bool goes_on)
{
    guint32 top = MIN(edge.from, edge.to), bottom = MAX(edge.from, edge.to);
    if (node < top || node > bottom)
        return goes_on ? "─" : " ";
    if (top == bottom)
        return "↺";
    if (node == top)
        return goes_on ? "┬" : "╮";
    if (node == bottom)
        return goes_on ? "┴" : "╯";
    return "│";
}

/* In the gap between `node` and the next. */
static const char *gap_cell(ScgEdge edge, guint32 node, bool directed)
{
    if (node < MIN(edge.from, edge.to) || node >= MAX(edge.from, edge.to))
        return " ";
    if (directed && edge.to == node)
        return "▲";
    return directed && edge.to == node + 1 && edge.from < edge.to ? "▼" : "│";
}

static void end_line(GString *out)
{
    while (out->str[out->len - 1] == ' ')
        g_string_truncate(out, out->len - 1);
    g_string_append_c(out, '\n');
}

static void draw_graph(const ScgValue *graph, GString *out)
{
    const ScgEdge *edges = scg_graph_edges(graph);
    size_t count = scg_graph_edge_count(graph), nodes = scg_graph_node_count(graph);
    int width = nodes > 10 ? 2 : 1;
    for (guint32 node = 0; node < nodes; node++) {
        size_t reach = count;
        while (reach > 0 && !is_end(edges[reach - 1], node))
            reach--;
        g_string_append_printf(out, "(%*u)", width, node);
        for (size_t i = 0; i < count; i++)
            g_string_append_printf(out, "%s%s", i < reach ? "─" : " ",
                                   node_cell(edges[i], node, i + 1 < reach));
        end_line(out);
        g_string_append_printf(out, "%*s", width + 2, "");
        for (size_t i = 0; i < count; i++)
            g_string_append_printf(
                out, " %s", gap_cell(edges[i], node, scg_value_kind(graph) == SCG_KIND_DIGRAPH));
        end_line(out);
    }
}

static void draw_formula(const ScgValue *formula, GString *out)
{
    if (scg_value_kind(formula) == SCG_KIND_QBF) {
        const ScgQuantified *prefix = scg_formula_prefix(formula);
        for (size_t i = 0; i < scg_formula_variable_count(formula); i++)
            g_string_append_printf(out, "%sx%d ", prefix[i].universal ? "∀" : "∃",
                                   prefix[i].variable);
        g_string_append_c(out, '\n');
    }
    for (size_t i = 0; i < scg_formula_clause_count(formula); i++) {
        size_t length = 0;
        const gint32 *clause = scg_formula_clause(formula, i, &length);
        g_string_append(out, i == 0 ? "  (" : "∧ (");
        for (size_t k = 0; k < length; k++)
            g_string_append_printf(out, "%s%sx%d", k == 0 ? "" : " ∨ ", clause[k] < 0 ? "¬" : "",
                                   abs(clause[k]));
        g_string_append(out, length == 0 ? "false)\n" : ")\n");
    }
}

static bool is_small_formula(const ScgValue *formula)
{
    size_t literals = 0;
    scg_formula_literals(formula, &literals);
    return scg_formula_clause_count(formula) <= MAX_CLAUSES &&
           MAX(literals, scg_formula_variable_count(formula)) <= MAX_LITERALS;
}

char *scg_draw_value(const ScgValue *value)
{
    ScgKind kind = scg_value_kind(value);
    g_autoptr(GString) out = g_string_new(NULL);
    if ((kind == SCG_KIND_GRAPH || kind == SCG_KIND_DIGRAPH) &&
        scg_graph_node_count(value) <= MAX_NODES && scg_graph_edge_count(value) <= MAX_EDGES)
        draw_graph(value, out);
    else if ((kind == SCG_KIND_CNF || kind == SCG_KIND_QBF) && is_small_formula(value))
        draw_formula(value, out);
    return *g_strchomp(out->str) != '\0' ? g_strdup(out->str) : NULL;
}
