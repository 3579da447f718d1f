/* readers.h - the reader of each format. For this folder only. */
#pragma once
#include "formats/builder.h"

/* The comments with which networkx starts an adjacency list. */
#define SCG_NETWORKX_LIST "\\A#.*\n# GMT .*\n#"
/* How KONECT says whether a network is directed, undirected or bipartite. */
#define SCG_KONECT_BANNER \
    "^\"?% ?(a?sym|bip)(?:[ \t]+(?:\\w*(?:weighted|signed)|positive|dynamic)\\b|[ \t]*$)"

/* Each hands the graph in the input's text to the builder. */
bool scg_read_edge_list(ScgInput *input, ScgBuilder *builder, GError **error);
bool scg_read_ncol(ScgInput *input, ScgBuilder *builder, GError **error);
bool scg_read_adjacency_list(ScgInput *input, ScgBuilder *builder, GError **error);
bool scg_read_sif(ScgInput *input, ScgBuilder *builder, GError **error);
bool scg_read_lgl(ScgInput *input, ScgBuilder *builder, GError **error);
bool scg_read_matrix(ScgInput *input, ScgBuilder *builder, GError **error);
bool scg_read_counted(ScgInput *input, ScgBuilder *builder, GError **error);
bool scg_read_konect(ScgInput *input, ScgBuilder *builder, GError **error);
bool scg_read_matrix_market(ScgInput *input, ScgBuilder *builder, GError **error);
bool scg_read_pajek(ScgInput *input, ScgBuilder *builder, GError **error);
bool scg_read_dimacs_graph(ScgInput *input, ScgBuilder *builder, GError **error);
bool scg_read_gml(ScgInput *input, ScgBuilder *builder, GError **error);
bool scg_read_xml(ScgInput *input, ScgBuilder *builder, GError **error);
bool scg_read_json_graph(ScgInput *input, ScgBuilder *builder, GError **error);

/* Whether delimited text, which does not say what it is, has the shape of a format. */
typedef enum { SCG_FIT_NONE, SCG_FIT_BESIDE_EDGES, SCG_FIT_ALONE } ScgFit;
ScgFit scg_fit_matrix(const ScgInput *input);
ScgFit scg_fit_counted(const ScgInput *input);
ScgFit scg_fit_lgl(const ScgInput *input);

/* `kind` is SCG_KIND_CNF or SCG_KIND_QBF. */
ScgValue *scg_read_dimacs(ScgInput *input, ScgKind kind, GError **error);
