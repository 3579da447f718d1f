/* Built-ins on sets of nodes: cliques, covers, colourings and cuts. All of them ignore loops. */
#include <stdlib.h>

#include "builtins/family.h"

/* How many edges have none, one and both of their ends in the set. */
static bool count_edges(ScgValue *const *arguments, size_t by_ends[3], ScgBudget *budget,
                        GError **error)
{
    g_autofree bool *inside = scg_mark_nodes(arguments[0], arguments[1], budget, error);
    if (inside == NULL)
        return false;
    const ScgEdge *edges = scg_graph_edges(arguments[0]);
    for (size_t i = 0; i < scg_graph_edge_count(arguments[0]); i++)
        by_ends[inside[edges[i].from] + inside[edges[i].to]] += edges[i].from != edges[i].to;
    return true;
}

/* Whether each two nodes of the set are `joined`, or each two are not. */
static ScgValue *all_pairs(ScgValue *const *arguments, bool joined, ScgBudget *budget,
                           GError **error)
{
    const ScgValue *graph = arguments[0], *nodes = arguments[1];
    size_t count = scg_value_count(nodes), pairs = count * (count - 1) / 2;
    if (pairs > scg_graph_edge_count(graph)) {
        size_t by_ends[3] = {0};
        return count_edges(arguments, by_ends, budget, error)
                   ? scg_value_bool(!joined && by_ends[2] == 0)
                   : NULL;
    }
    if (!scg_check_nodes(graph, nodes, budget, error) || !scg_budget_spend(budget, pairs, error))
        return NULL;
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < i; j++)
            if ((scg_graph_find_edge(graph, scg_int_at(nodes, j), scg_int_at(nodes, i)) != NULL) !=
                joined)
                return scg_value_bool(false);
    return scg_value_bool(true);
}

SCG_BUILTIN(call_is_clique)
{
    return all_pairs(arguments, true, budget, error);
}

SCG_BUILTIN(call_is_independent)
{
    return all_pairs(arguments, false, budget, error);
}

SCG_BUILTIN(call_is_vertex_cover)
{
    size_t by_ends[3] = {0};
    return count_edges(arguments, by_ends, budget, error) ? scg_value_bool(by_ends[0] == 0) : NULL;
}

SCG_BUILTIN(call_is_coloring)
{
    const ScgValue *graph = arguments[0], *colors = arguments[1];
    if (!scg_afford_pass(graph, 0, budget, error))
        return NULL;
    const ScgEdge *edges = scg_graph_edges(graph);
    bool good = scg_value_count(colors) == scg_graph_node_count(graph);
    for (size_t i = 0; good && i < scg_graph_edge_count(graph); i++)
        good = edges[i].from == edges[i].to || !scg_value_equal(scg_value_at(colors, edges[i].from),
                                                                scg_value_at(colors, edges[i].to));
    return scg_value_bool(good);
}

SCG_BUILTIN(call_cut_weight)
{
    g_autofree bool *inside = scg_mark_nodes(arguments[0], arguments[1], budget, error);
    if (inside == NULL)
        return NULL;
    bool directed = scg_value_kind(arguments[0]) == SCG_KIND_DIGRAPH;
    const ScgEdge *edges = scg_graph_edges(arguments[0]);
    ScgValue *total = scg_value_int(0);
    for (size_t i = 0; i < scg_graph_edge_count(arguments[0]); i++)
        if (inside[edges[i].from] != inside[edges[i].to] && (!directed || inside[edges[i].from]))
            total = scg_add_weight(total, edges[i].weight);
    return total;
}

/* A level of the search: its candidates are pool[next] up to pool[end], in increasing order. */
typedef struct {
    guint next;
    guint end;
} Level;

static int compare_nodes(const void *a, const void *b)
{
    guint32 x = *(const guint32 *)a, y = *(const guint32 *)b;
    return (x > y) - (x < y);
}

/* Appends to `pool` the candidates of `level` that may go with `node`. Returns the work done. */
static size_t narrow(GArray *pool, Level level, const ScgAdjacency *next, guint32 node, bool joined)
{
    const guint32 *neighbours = next->nodes + next->start[node];
    size_t degree = next->start[node + 1] - next->start[node], count = level.end - level.next;
    bool by_neighbour = joined && degree < count;
    size_t work = by_neighbour ? degree : count;
    g_array_set_size(pool, level.end + work);
    guint32 *candidates = (guint32 *)pool->data + level.next, *kept = candidates + count;
    for (size_t i = 0; i < work; i++) {
        guint32 other = by_neighbour ? neighbours[i] : candidates[i];
        bool found = bsearch(&other, by_neighbour ? candidates : neighbours,
                             by_neighbour ? count : degree, sizeof(guint32), compare_nodes);
        if (found == joined)
            *kept++ = other;
    }
    g_array_set_size(pool, kept - (guint32 *)pool->data);
    return work + 1;
}

/* Backtracks for k nodes of which each two are `joined`, or each two are not. */
static ScgValue *search(ScgValue *const *arguments, bool joined, ScgBudget *budget, GError **error)
{
    const ScgValue *graph = arguments[0];
    gint64 wanted = scg_value_as_int(arguments[1]);
    if (!scg_afford_pass(graph, sizeof(guint32), budget, error))
        return NULL;
    g_autoptr(GArray) pool = g_array_new(FALSE, FALSE, sizeof(guint32));
    g_autoptr(GArray) levels = g_array_new(FALSE, FALSE, sizeof(Level));
    for (guint32 node = 0; node < scg_graph_node_count(graph); node++)
        g_array_append_val(pool, node);
    g_array_append_val(levels, ((Level){0, pool->len}));

    /* Each level but the last has chosen a node. */
    while (levels->len > 0 && levels->len <= wanted) {
        Level *level = &g_array_index(levels, Level, levels->len - 1);
        if (level->end - level->next <= wanted - levels->len) {
            g_array_set_size(levels, levels->len - 1);
            continue;
        }
        guint32 node = g_array_index(pool, guint32, level->next++);
        size_t work = narrow(pool, *level, scg_graph_successors(graph), node, joined);
        if (!scg_afford(budget, work, pool->len * sizeof(guint32), error))
            return NULL;
        Level deeper = {level->end, pool->len};
        g_array_append_val(levels, deeper);
    }
    return scg_value_bool(levels->len > 0);
}

SCG_BUILTIN(call_has_clique)
{
    return search(arguments, true, budget, error);
}

SCG_BUILTIN(call_has_independent_set)
{
    return search(arguments, false, budget, error);
}

static const ScgBuiltin ENTRIES[] = {
    {"is_clique", "(g in graph, s in set<int>) in bool", "whether each two nodes of s are joined",
     call_is_clique},
    {"is_independent", "(g in graph, s in set<int>) in bool",
     "whether no two nodes of s are joined", call_is_independent},
    {"is_vertex_cover", "(g in graph, s in set<int>) in bool", "whether each edge has an end in s",
     call_is_vertex_cover},
    {"is_coloring", "(g in graph, c in list<int>) in bool",
     "whether c has a number for each node, and no edge joins two with the same", call_is_coloring},
    {"has_clique", "(g in graph, k in int) in bool", "whether some clique has k nodes",
     call_has_clique},
    {"has_independent_set", "(g in graph, k in int) in bool",
     "whether some independent set has k nodes", call_has_independent_set},
    {"cut_weight", "(g in G, s in set<int>) in int", "the weight of the edges that leave s",
     call_cut_weight},
};

const ScgBuiltinFamily scg_subgraph_builtins = {ENTRIES, G_N_ELEMENTS(ENTRIES)};
