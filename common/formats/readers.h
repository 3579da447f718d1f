/* readers.h - the reader of each format. For this folder only. Each takes decoded text. */
#pragma once
#include "formats/builder.h"

/* Which columns to read. */
typedef struct {
    char **wanted; /* as the user named them, or NULL */
    size_t from;
    size_t to;
    size_t weight;
    bool weighted;
} ScgColumns;

/* Finds the wanted columns by their numbers, or in `heading` (which may be NULL). */
bool scg_columns_resolve(ScgColumns *columns, char *const *heading, GError **error);
/* Reads the weight, which is 1 if no column has it. Columns count from `first`. */
bool scg_columns_read_weight(const ScgColumns *columns, const ScgRows *rows, size_t first,
                             gint64 *weight, GError **error);

/* How a line of comment starts in a graph file. */
extern const char *const scg_graph_comment_marks[];

ScgReading *scg_read_edge_list(const char *text, ScgColumns columns, ScgBuilder *builder,
                               GError **error);
ScgReading *scg_read_matrix_market(const char *text, ScgColumns columns, ScgBuilder *builder,
                                   GError **error);
ScgReading *scg_read_pajek(const char *text, ScgColumns columns, ScgBuilder *builder,
                           GError **error);
ScgReading *scg_read_dimacs_graph(const char *text, ScgColumns columns, ScgBuilder *builder,
                                  GError **error);
/* `rows` stands on the size line. */
ScgReading *scg_read_gset(ScgRows *rows, ScgBuilder *builder, GError **error);
/* A list of edges, or an object with lists of nodes and edges, in which nodes go by name. */
ScgReading *scg_read_node_link(const ScgValue *plain, ScgBuilder *builder, GError **error);
/* `kind` is SCG_KIND_CNF or SCG_KIND_QBF. */
ScgReading *scg_read_dimacs(const char *text, ScgKind kind, size_t max_variables, GError **error);

/* Takes `value`. The summary is `format`, then the value's size, then `notes`. */
ScgReading *scg_reading_new(ScgValue *value, const char *format, const char *notes);
/* Refuses a `count` of "nodes" or "variables" that is out of proportion to its file. */
bool scg_check_declared(gint64 count, size_t most, const char *what, GError **error);
bool scg_fail_too_many_edges(size_t max_edges, GError **error);
