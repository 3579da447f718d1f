/* Built-ins that follow edges: reachability, components and paths. None recurses. */
#include <string.h>

#include "builtins/family.h"

#define UNSEEN G_MAXUINT32

static guint32 *new_unseen(size_t nodes)
{
    return memset(g_new(guint32, nodes + 1), 0xff, (nodes + 1) * sizeof(guint32));
}

/* The fewest edges from any of `starts` to each node, or UNSEEN. Free it with g_free. */
static guint32 *breadth_first(const ScgValue *graph, const ScgValue *starts, size_t *reached,
                              ScgBudget *budget, GError **error)
{
    if (!scg_check_nodes(graph, starts, budget, error) ||
        !scg_afford_pass(graph, sizeof(void *), budget, error))
        return NULL;
    const ScgAdjacency *next = scg_graph_successors(graph);
    guint32 *hops = new_unseen(scg_graph_node_count(graph));
    g_autofree guint32 *queue = g_new(guint32, scg_graph_node_count(graph));
    for (*reached = 0; *reached < scg_value_count(starts); ++*reached) {
        queue[*reached] = (guint32)scg_int_at(starts, *reached);
        hops[queue[*reached]] = 0;
    }
    for (size_t done = 0; done < *reached; done++) {
        guint32 node = queue[done];
        for (guint32 i = next->start[node]; i < next->start[node + 1]; i++) {
            if (hops[next->nodes[i]] == UNSEEN) {
                hops[next->nodes[i]] = hops[node] + 1;
                queue[(*reached)++] = next->nodes[i];
            }
        }
    }
    return hops;
}

SCG_BUILTIN(call_reachable)
{
    size_t reached;
    g_autofree guint32 *hops = breadth_first(arguments[0], arguments[1], &reached, budget, error);
    if (hops == NULL)
        return NULL;
    GPtrArray *members = scg_members_new(reached);
    for (size_t node = 0; members->len < reached; node++)
        if (hops[node] != UNSEEN)
            g_ptr_array_add(members, scg_value_size(node));
    return scg_members_to_set(members);
}

static ScgValue *singleton(ScgValue *member)
{
    return scg_value_set((ScgValue *[]){scg_value_ref(member)}, 1);
}

SCG_BUILTIN(call_reachable_from_node)
{
    g_autoptr(ScgValue) start = singleton(arguments[1]);
    return call_reachable((ScgValue *[]){arguments[0], start}, budget, error);
}

SCG_BUILTIN(call_reaches_all)
{
    size_t reached;
    g_autofree guint32 *hops = breadth_first(arguments[0], arguments[1], &reached, budget, error);
    return hops != NULL ? scg_value_bool(reached == scg_graph_node_count(arguments[0])) : NULL;
}

/* UNSEEN becomes -1. */
static ScgValue *number_list(const guint32 *numbers, size_t count)
{
    GPtrArray *members = scg_members_new(count);
    for (size_t i = 0; i < count; i++)
        g_ptr_array_add(members, scg_value_int((gint32)numbers[i]));
    return scg_members_to_list(members);
}

SCG_BUILTIN(call_hops)
{
    size_t reached;
    g_autoptr(ScgValue) start = singleton(arguments[1]);
    g_autofree guint32 *hops = breadth_first(arguments[0], start, &reached, budget, error);
    return hops != NULL ? number_list(hops, scg_graph_node_count(arguments[0])) : NULL;
}

/* Dijkstra's queue holds pointers into the array of distances. */
static int compare_distances(const void *a, const void *b)
{
    const gint64 *x = a, *y = b;
    return *x != *y ? (*x > *y) - (*x < *y) : (x > y) - (x < y);
}

static bool relax_edges(const ScgValue *graph, guint32 node, gint64 *distance, GTree *queue,
                        GError **error)
{
    const ScgAdjacency *next = scg_graph_successors(graph);
    for (guint32 i = next->start[node]; i < next->start[node + 1]; i++) {
        gint64 *known = &distance[next->nodes[i]], found;
        gint64 weight = scg_graph_find_edge(graph, node, next->nodes[i])->weight;
        if (weight < 0)
            return scg_fail(error, SCG_ERROR_INVALID, "distances needs weights of at least 0");
        if (__builtin_add_overflow(distance[node], weight, &found))
            return scg_fail(error, SCG_ERROR_LIMIT, "a path's weight does not fit in 64 bits");
        if (*known < 0 || found < *known) {
            g_tree_remove(queue, known);
            *known = found;
            g_tree_insert(queue, known, NULL);
        }
    }
    return true;
}

SCG_BUILTIN(call_distances)
{
    const ScgValue *graph = arguments[0];
    size_t nodes = scg_graph_node_count(graph);
    if (!scg_check_node(graph, arguments[1], error) ||
        !scg_afford(budget, (nodes + scg_graph_edge_count(graph)) * g_bit_storage(nodes),
                    nodes * sizeof(void *), error))
        return NULL;
    g_autofree gint64 *distance = memset(g_new(gint64, nodes), 0xff, nodes * sizeof(gint64));
    g_autoptr(GTree) queue = g_tree_new(compare_distances);
    distance[scg_value_as_int(arguments[1])] = 0;
    g_tree_insert(queue, &distance[scg_value_as_int(arguments[1])], NULL);
    while (g_tree_nnodes(queue) > 0) {
        const gint64 *nearest = g_tree_node_key(g_tree_node_first(queue));
        g_tree_remove(queue, nearest);
        if (!relax_edges(graph, (guint32)(nearest - distance), distance, queue, error))
            return NULL;
    }
    GPtrArray *members = scg_members_new(nodes);
    for (size_t node = 0; node < nodes; node++)
        g_ptr_array_add(members, scg_value_int(distance[node]));
    return scg_members_to_list(members);
}

SCG_BUILTIN(call_is_path)
{
    const ScgValue *graph = arguments[0], *path = arguments[1];
    size_t length = scg_value_count(path);
    if (!scg_budget_spend(budget, length, error))
        return NULL;
    bool good = length > 0 && scg_check_node(graph, scg_value_at(path, 0), NULL);
    for (size_t i = 1; good && i < length; i++)
        good = scg_edge_between(graph, scg_value_at(path, i - 1), scg_value_at(path, i), NULL);
    return scg_value_bool(good);
}

SCG_BUILTIN(call_path_weight)
{
    const ScgValue *graph = arguments[0], *path = arguments[1];
    if (!scg_check_nodes(graph, path, budget, error))
        return NULL;
    g_autoptr(ScgValue) total = scg_value_int(0);
    for (size_t i = 1; i < scg_value_count(path); i++) {
        const ScgEdge *edge =
            scg_edge_between(graph, scg_value_at(path, i - 1), scg_value_at(path, i), error);
        if (edge == NULL)
            return NULL;
        total = scg_add_weight(total, edge->weight);
    }
    return g_steal_pointer(&total);
}

SCG_BUILTIN(call_is_acyclic)
{
    if (!scg_afford_pass(arguments[0], 0, budget, error))
        return NULL;
    return scg_value_bool(scg_graph_is_acyclic(arguments[0]));
}

/* A node on the search's path. */
typedef struct {
    guint32 node;
    guint32 edge, end; /* those still to follow */
    guint32 lowest;    /* of the places that it is known to reach */
} Visit;

/* Tarjan's algorithm: labels each node with one node of its strongly connected component. On a
 * large graph the time is that of cache misses, so one array has a node's place among the open
 * nodes and then its label, which CLOSED puts above any place. */
static guint32 *label_components(const ScgValue *graph)
{
    enum { CLOSED = 1 << 30 };
    G_STATIC_ASSERT(SCG_GRAPH_MAX_NODES <= CLOSED);
    const ScgAdjacency *next = scg_graph_successors(graph);
    guint32 nodes = (guint32)scg_graph_node_count(graph), depth = 0, open_count = 0;
    guint32 *mark = new_unseen(nodes);
    g_autofree guint32 *open = g_new0(guint32, nodes);
    g_autofree Visit *path = g_new(Visit, nodes);
    for (guint32 root = 0, node = 0; root<nodes; node = depth> 0 ? node : ++root) {
        if (mark[node] == UNSEEN) {
            path[depth++] = (Visit){node, next->start[node], next->start[node + 1], open_count};
            mark[node] = open_count;
            open[open_count++] = node;
        }
        while (depth > 0) {
            Visit *visit = &path[depth - 1];
            if (visit->edge < visit->end) {
                node = next->nodes[visit->edge++];
                if (mark[node] == UNSEEN)
                    break;
                visit->lowest = MIN(visit->lowest, mark[node]);
                continue;
            }
            if (--depth > 0)
                path[depth - 1].lowest = MIN(path[depth - 1].lowest, visit->lowest);
            if (visit->lowest == mark[visit->node])
                while (open_count > visit->lowest)
                    mark[open[--open_count]] = CLOSED | visit->node;
        }
    }
    for (guint32 node = 0; node < nodes; node++)
        mark[node] -= CLOSED;
    return mark;
}

/* Each node's component, numbered in the order of their least nodes. Free it with g_free. */
static guint32 *number_components(const ScgValue *graph, guint32 *count, ScgBudget *budget,
                                  GError **error)
{
    if (!scg_afford_pass(graph, sizeof(void *), budget, error))
        return NULL;
    size_t nodes = scg_graph_node_count(graph);
    guint32 *component = label_components(graph);
    g_autofree guint32 *number = new_unseen(nodes);
    *count = 0;
    for (size_t node = 0; node < nodes; node++) {
        if (number[component[node]] == UNSEEN)
            number[component[node]] = (*count)++;
        component[node] = number[component[node]];
    }
    return component;
}

SCG_BUILTIN(call_is_connected)
{
    guint32 count;
    g_autofree guint32 *component = number_components(arguments[0], &count, budget, error);
    return component != NULL ? scg_value_bool(count <= 1) : NULL;
}

SCG_BUILTIN(call_component_numbers)
{
    guint32 count;
    g_autofree guint32 *component = number_components(arguments[0], &count, budget, error);
    return component != NULL ? number_list(component, scg_graph_node_count(arguments[0])) : NULL;
}

SCG_BUILTIN(call_components)
{
    guint32 count;
    g_autofree guint32 *component = number_components(arguments[0], &count, budget, error);
    if (component == NULL || !scg_budget_allows(budget, (size_t)count * SCG_PAIR_BYTES, error))
        return NULL;
    GPtrArray *sets = scg_members_new(count);
    for (size_t node = 0; node < scg_graph_node_count(arguments[0]); node++) {
        if (component[node] == sets->len)
            g_ptr_array_add(sets, scg_members_new(1));
        g_ptr_array_add(sets->pdata[component[node]], scg_value_size(node));
    }
    for (size_t i = 0; i < count; i++)
        sets->pdata[i] = scg_members_to_set(sets->pdata[i]);
    return scg_members_to_list(sets);
}

SCG_BUILTIN(call_scc_graph)
{
    const ScgValue *graph = arguments[0];
    guint32 count;
    g_autofree guint32 *component = number_components(graph, &count, budget, error);
    if (component == NULL)
        return NULL;
    const ScgEdge *all = scg_graph_edges(graph);
    size_t crossing = 0;
    for (size_t i = 0; i < scg_graph_edge_count(graph); i++)
        crossing += component[all[i].from] != component[all[i].to];
    if (!scg_afford(budget, crossing, scg_graph_weight(count, crossing), error))
        return NULL;
    ScgEdge *edges = g_new(ScgEdge, crossing);
    for (size_t i = 0, used = 0; used < crossing; i++)
        if (component[all[i].from] != component[all[i].to])
            edges[used++] = (ScgEdge){component[all[i].from], component[all[i].to], 1};
    return scg_value_graph(SCG_KIND_DIGRAPH, count, edges, crossing, error);
}

SCG_BUILTIN(call_representatives)
{
    const ScgValue *wanted = arguments[1];
    guint32 count;
    g_autofree guint32 *component = number_components(arguments[0], &count, budget, error);
    if (component == NULL)
        return NULL;
    g_autoptr(GPtrArray) members = scg_members_new(scg_value_count(wanted));
    /* Components are numbered by least node, so one sweep meets them in the set's order. */
    for (size_t i = 0, node = 0; i < scg_value_count(wanted); i++) {
        if (!scg_check_range(scg_value_at(wanted, i), 0, (gint64)count - 1, "component", error))
            return NULL;
        while (component[node] != scg_int_at(wanted, i))
            node++;
        g_ptr_array_add(members, scg_value_size(node));
    }
    return scg_members_to_set(g_steal_pointer(&members));
}

static const ScgBuiltin ENTRIES[] = {
    {"reachable", "(g in G, s in set<int>) in set<int>", "s, and every node that it reaches",
     call_reachable},
    {"reachable", "(g in G, v in int) in set<int>", "v, and every node that it reaches",
     call_reachable_from_node},
    {"reaches_all", "(g in G, s in set<int>) in bool", "whether every node is reachable from s",
     call_reaches_all},
    {"is_path", "(g in G, p in list<int>) in bool",
     "whether p is one node or more, each with an edge to the next; nodes may repeat",
     call_is_path},
    {"path_weight", "(g in G, p in list<int>) in int", "the weight of the edges along the path p",
     call_path_weight},
    {"hops", "(g in G, v in int) in list<int>", "the fewest edges from v to each node, or -1",
     call_hops},
    {"distances", "(g in G, v in int) in list<int>",
     "the least weight of a path from v to each node, or -1; no weight may be negative",
     call_distances},
    {"is_acyclic", "(g in digraph) in bool", "whether g has no cycle", call_is_acyclic},
    {"is_connected", "(g in G) in bool", "whether every node reaches every other",
     call_is_connected},
    {"components", "(g in G) in list<set<int>>",
     "the components (in a digraph, the strongly connected ones), by least node", call_components},
    {"component_numbers", "(g in G) in list<int>", "each node's index in components(g)",
     call_component_numbers},
    {"scc_graph", "(g in digraph) in dag", "a node for each component, and the edges between them",
     call_scc_graph},
    {"representatives", "(g in G, s in set<int>) in set<int>",
     "the least node of each component whose number is in s", call_representatives},
};

const ScgBuiltinFamily scg_path_builtins = {ENTRIES, G_N_ELEMENTS(ENTRIES)};
