/* builder.h - gathers the edges of a graph file, and numbers its nodes. For this folder only. */
#pragma once
#include "formats/read.h"
#include "formats/rows.h"

typedef struct ScgBuilder ScgBuilder;

/* `kind` is SCG_KIND_DIGRAPH or SCG_KIND_GRAPH. */
ScgBuilder *scg_builder_new(ScgKind kind, size_t max_edges, size_t max_nodes);
void scg_builder_free(ScgBuilder *builder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScgBuilder, scg_builder_free)

/* A file either names its nodes or numbers them from 1, never both. */

/* Gives the node of that name, and adds it if it is new. Such nodes end up in sorted order. */
bool scg_builder_name(ScgBuilder *builder, const char *name, size_t line, guint32 *node,
                      GError **error);
/* Reads how many nodes there are from the row's `column`. */
bool scg_builder_read_size(ScgBuilder *builder, const ScgRows *rows, size_t column, GError **error);
/* Reads a node's number from the row's `column`. */
bool scg_builder_read_node(const ScgBuilder *builder, const ScgRows *rows, size_t column,
                           guint32 *node, GError **error);
/* What to call a numbered node. Labels are kept if every node has one of its own. */
void scg_builder_label(ScgBuilder *builder, guint32 node, const char *label);

typedef struct {
    guint32 from;
    guint32 to;
    gint64 weight;
    size_t line;
    bool both_ways;
} ScgFileEdge;

bool scg_builder_add(ScgBuilder *builder, ScgFileEdge edge, GError **error);

/* The summary is `format`, then the size, then `notes`. */
ScgReading *scg_builder_finish(ScgBuilder *builder, const char *format, const char *notes,
                               GError **error);
