/* graph.h - graph values. Nodes count from 0; edges are sorted and distinct. */
#pragma once
#include "value/value.h"

/* A graph's size in memory follows its node count, which costs nothing to write. */
#define SCG_GRAPH_MAX_NODES 20000000

/* In an undirected graph, from <= to. */
typedef struct {
    guint32 from;
    guint32 to;
    gint64 weight;
} ScgEdge;

/* `kind` is SCG_KIND_DIGRAPH or SCG_KIND_GRAPH. Takes `edges` (from g_malloc), also on failure.
 * Refuses an end that is not a node, and an edge given twice with different weights. */
ScgValue *scg_value_graph(ScgKind kind, size_t nodes, ScgEdge *edges, size_t count, GError **error);

size_t scg_graph_node_count(const ScgValue *graph);
size_t scg_graph_edge_count(const ScgValue *graph);
const ScgEdge *scg_graph_edges(const ScgValue *graph);

/* Orders edges by their ends; for qsort. */
int scg_edge_compare(const void *a, const void *b);
/* The edge, or NULL. In an undirected graph the ends may come in either order. */
const ScgEdge *scg_graph_find_edge(const ScgValue *graph, guint32 from, guint32 to);

/* The nodes next to `v` are nodes[start[v]] up to nodes[start[v + 1]], in increasing order. */
typedef struct {
    guint32 *start;
    guint32 *nodes;
} ScgAdjacency;

/* The graph works out each of these when first asked, and keeps it. In an undirected graph,
 * successors and predecessors are both the neighbours. */
const ScgAdjacency *scg_graph_successors(const ScgValue *graph);
const ScgAdjacency *scg_graph_predecessors(const ScgValue *graph);
ScgValue *scg_graph_nodes(const ScgValue *graph); /* a set; borrowed */
bool scg_graph_is_acyclic(const ScgValue *digraph);

/* About what scg_value_weight would say of a graph of that size. */
size_t scg_graph_weight(size_t nodes, size_t edges);
