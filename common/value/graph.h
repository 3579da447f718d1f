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
