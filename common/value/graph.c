#include "value/graph.h"

#include <stdlib.h>

#include "value/layout.h"

/* An adjacency counts each undirected edge twice, in 32 bits. */
#define MAX_EDGES 2000000000

typedef enum { CYCLES_UNKNOWN, CYCLES_NONE, CYCLES_SOME } Cycles;

struct ScgGraph {
    size_t node_count;
    size_t edge_count;
    ScgEdge *edges;
    ScgAdjacency successors;
    ScgAdjacency predecessors;
    ScgValue *nodes;
    Cycles cycles;
};

int scg_edge_compare(const void *a, const void *b)
{
    const ScgEdge *x = a, *y = b;
    return x->from != y->from ? SCG_ORDER(x->from, y->from) : SCG_ORDER(x->to, y->to);
}

/* Turns the size of each bucket into the place where it ends. */
static void accumulate(guint32 *sizes, size_t buckets)
{
    for (size_t i = 1; i < buckets; i++)
        sizes[i] += sizes[i - 1];
}

/* A stable counting sort on one end. */
static void distribute(const ScgEdge *edges, ScgEdge *sorted, size_t count, size_t nodes,
                       bool by_from)
{
    g_autofree guint32 *place = g_new0(guint32, nodes);
    for (size_t i = 0; i < count; i++)
        place[by_from ? edges[i].from : edges[i].to]++;
    accumulate(place, nodes);
    for (size_t i = count; i-- > 0;)
        sorted[--place[by_from ? edges[i].from : edges[i].to]] = edges[i];
}

static void sort_edges(ScgEdge *edges, size_t count, size_t nodes)
{
    size_t in_order = 1;
    while (in_order < count && scg_edge_compare(&edges[in_order - 1], &edges[in_order]) <= 0)
        in_order++;
    if (in_order >= count)
        return;
    /* Counting costs a pass over the nodes, which a few edges do not repay. */
    if (count < nodes / 16) {
        qsort(edges, count, sizeof(ScgEdge), scg_edge_compare);
        return;
    }
    g_autofree ScgEdge *spare = g_new0(ScgEdge, count);
    distribute(edges, spare, count, nodes, false);
    distribute(spare, edges, count, nodes, true);
}

static bool make_canonical(ScgKind kind, size_t nodes, ScgEdge *edges, size_t *count,
                           GError **error)
{
    if (nodes > SCG_GRAPH_MAX_NODES || *count > MAX_EDGES)
        return scg_fail(error, SCG_ERROR_LIMIT,
                        "a graph may have %d nodes and %d edges, not %zu and %zu",
                        SCG_GRAPH_MAX_NODES, MAX_EDGES, nodes, *count);
    for (size_t i = 0; i < *count; i++) {
        ScgEdge edge = edges[i];
        if (edge.from >= nodes || edge.to >= nodes)
            return scg_fail(error, SCG_ERROR_INVALID,
                            "the edge [%u, %u] leaves a graph of %zu nodes; nodes count from 0",
                            edge.from, edge.to, nodes);
        if (kind == SCG_KIND_GRAPH && edge.from > edge.to)
            edges[i] = (ScgEdge){edge.to, edge.from, edge.weight};
    }
    sort_edges(edges, *count, nodes);

    size_t kept = 0;
    for (size_t i = 0; i < *count; i++) {
        if (kept == 0 || scg_edge_compare(&edges[kept - 1], &edges[i]) != 0)
            edges[kept++] = edges[i];
        else if (edges[kept - 1].weight != edges[i].weight)
            return scg_fail(error, SCG_ERROR_INVALID,
                            "the edge [%u, %u] is given twice with different weights; keep one",
                            edges[i].from, edges[i].to);
    }
    *count = kept;
    return true;
}

ScgValue *scg_value_graph(ScgKind kind, size_t nodes, ScgEdge *edges, size_t count, GError **error)
{
    if (!make_canonical(kind, nodes, edges, &count, error)) {
        g_free(edges);
        return NULL;
    }
    ScgValue *value = scg_value_allocate(kind, sizeof(ScgGraph));
    value->graph = (ScgGraph *)value->members;
    *value->graph = (ScgGraph){
        .node_count = nodes, .edge_count = count, .edges = g_renew(ScgEdge, edges, count + 1)};
    value->weight += scg_graph_weight(nodes, count);
    return value;
}

size_t scg_graph_weight(size_t nodes, size_t edges)
{
    /* Both adjacencies count, whether or not they are built yet. */
    return (nodes + edges) * 2 * sizeof(guint32) + edges * sizeof(ScgEdge);
}

void scg_graph_free(ScgGraph *graph)
{
    g_free(graph->edges);
    g_free(graph->successors.start);
    g_free(graph->predecessors.start);
    scg_value_unref(graph->nodes);
}

size_t scg_graph_node_count(const ScgValue *graph)
{
    return graph->graph->node_count;
}

size_t scg_graph_edge_count(const ScgValue *graph)
{
    return graph->graph->edge_count;
}

const ScgEdge *scg_graph_edges(const ScgValue *graph)
{
    return graph->graph->edges;
}

const ScgEdge *scg_graph_find_edge(const ScgValue *graph, guint32 from, guint32 to)
{
    bool swap = graph->kind == SCG_KIND_GRAPH && from > to;
    ScgEdge wanted = {.from = swap ? to : from, .to = swap ? from : to};
    return bsearch(&wanted, graph->graph->edges, graph->graph->edge_count, sizeof(ScgEdge),
                   scg_edge_compare);
}

/* Both arrays share one block. Filling each node's run from its end, with the edges taken last to
 * first, leaves the run in increasing order and `start` at its beginning. */
static ScgAdjacency build_adjacency(const ScgGraph *graph, bool forward, bool backward)
{
    size_t nodes = graph->node_count;
    guint32 *start = g_new0(guint32, nodes + 1 + graph->edge_count * (forward + backward));
    guint32 *next = start + nodes + 1;
    for (size_t i = 0; i < graph->edge_count; i++) {
        ScgEdge edge = graph->edges[i];
        start[edge.from] += forward;
        start[edge.to] += backward && !(forward && edge.from == edge.to);
    }
    accumulate(start, nodes + 1);
    for (size_t i = graph->edge_count; i-- > 0;) {
        ScgEdge edge = graph->edges[i];
        if (forward)
            next[--start[edge.from]] = edge.to;
        if (backward && !(forward && edge.from == edge.to))
            next[--start[edge.to]] = edge.from;
    }
    return (ScgAdjacency){start, next};
}

const ScgAdjacency *scg_graph_successors(const ScgValue *graph)
{
    ScgGraph *self = graph->graph;
    if (self->successors.start == NULL)
        self->successors = build_adjacency(self, true, graph->kind == SCG_KIND_GRAPH);
    return &self->successors;
}

const ScgAdjacency *scg_graph_predecessors(const ScgValue *graph)
{
    if (graph->kind == SCG_KIND_GRAPH)
        return scg_graph_successors(graph);
    ScgGraph *self = graph->graph;
    if (self->predecessors.start == NULL)
        self->predecessors = build_adjacency(self, false, true);
    return &self->predecessors;
}

ScgValue *scg_graph_nodes(const ScgValue *graph)
{
    ScgGraph *self = graph->graph;
    if (self->nodes == NULL) {
        self->nodes = scg_value_allocate(SCG_KIND_SET, self->node_count * sizeof(ScgValue *));
        for (size_t v = 0; v < self->node_count; v++)
            self->nodes->members[self->nodes->count++] = scg_value_int((gint64)v);
    }
    return self->nodes;
}

/* The nodes, each after all its predecessors. With a cycle, fewer than all come: `count` says how
 * many. Free the array with g_free. */
static guint32 *topological_order(const ScgValue *digraph, size_t *count)
{
    const ScgGraph *self = digraph->graph;
    const ScgAdjacency *next = scg_graph_successors(digraph);
    g_autofree guint32 *waiting_for = g_new0(guint32, self->node_count);
    for (size_t i = 0; i < self->edge_count; i++)
        waiting_for[self->edges[i].to]++;

    guint32 *order = g_new(guint32, self->node_count);
    *count = 0;
    for (guint32 v = 0; v < self->node_count; v++)
        if (waiting_for[v] == 0)
            order[(*count)++] = v;
    for (size_t done = 0; done < *count; done++)
        for (guint32 i = next->start[order[done]]; i < next->start[order[done] + 1]; i++)
            if (--waiting_for[next->nodes[i]] == 0)
                order[(*count)++] = next->nodes[i];
    return order;
}

bool scg_graph_is_acyclic(const ScgValue *digraph)
{
    ScgGraph *self = digraph->graph;
    if (self->cycles == CYCLES_UNKNOWN) {
        size_t ordered;
        g_free(topological_order(digraph, &ordered));
        self->cycles = ordered == self->node_count ? CYCLES_NONE : CYCLES_SOME;
    }
    return self->cycles == CYCLES_NONE;
}
