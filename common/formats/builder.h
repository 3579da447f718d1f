/* builder.h - gathers the edges of a graph file, and numbers its nodes. For this folder only. */
#pragma once
#include "formats/input.h"
#include "formats/rows.h"

/* `kind` is SCG_KIND_DIGRAPH or SCG_KIND_GRAPH. Borrows `input`. */
ScgBuilder *scg_builder_new(ScgInput *input, ScgKind kind);
void scg_builder_free(ScgBuilder *builder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScgBuilder, scg_builder_free)

bool scg_builder_is_directed(const ScgBuilder *builder);

/* A file either names its nodes or numbers them, never both. */

/* Gives the node of that name, and adds it if it is new. Such nodes end up in sorted order. */
bool scg_builder_name(ScgBuilder *builder, const char *name, size_t line, guint32 *node,
                      GError **error);
/* The same, for a file that lists its nodes: each must then be listed, and just once. */
bool scg_builder_declare(ScgBuilder *builder, const char *name, size_t line, guint32 *node,
                         GError **error);
bool scg_builder_has_name(const ScgBuilder *builder, const char *name);
/* Whether some node's name is not an integer. */
bool scg_builder_has_words(const ScgBuilder *builder);
/* Says that there are `count` nodes, which the file numbers from `first`. */
bool scg_builder_number(ScgBuilder *builder, gint64 count, guint32 first, GError **error);
/* Reads a node's number from the row's `column`. */
bool scg_builder_read_node(const ScgBuilder *builder, const ScgRows *rows, size_t column,
                           guint32 *node, GError **error);
/* What to call a node. Labels are kept if every node has one of its own. */
void scg_builder_label(ScgBuilder *builder, guint32 node, const char *label);
/* How many nodes and edges the file says that it has; -1 where it does not say. */
void scg_builder_expect(ScgBuilder *builder, gint64 nodes, gint64 edges);

typedef struct {
    guint32 from;
    guint32 to;
    gint64 weight;
    size_t line;
    bool both_ways;
} ScgFileEdge;

/* Sets the edge's weight to `text`, or to 1 where weights are not wanted. */
bool scg_builder_read_weight(ScgBuilder *builder, const char *text, ScgFileEdge *edge,
                             GError **error);
bool scg_builder_add(ScgBuilder *builder, ScgFileEdge edge, GError **error);

/* Sets `names` as in ScgReading, and adds to the input's notes. */
ScgValue *scg_builder_finish(ScgBuilder *builder, char ***names, GError **error);
