/* bench-components NODES FILE: prints the number of strong components of an edge list, and the
 * seconds that scc_graph took. */
#include "builtins/builtins.h"
#include "value/graph.h"

#include <stdio.h>

static ScgValue *read_graph(size_t nodes, const char *path, GError **error)
{
    g_autofree char *text = NULL;
    if (!g_file_get_contents(path, &text, NULL, error))
        return NULL;
    GArray *edges = g_array_new(false, false, sizeof(ScgEdge));
    for (char *next = g_strchomp(text); *next != '\0';) {
        ScgEdge edge = {.from = (guint32)g_ascii_strtoull(next, &next, 10), .weight = 1};
        edge.to = (guint32)g_ascii_strtoull(next, &next, 10);
        g_array_append_val(edges, edge);
    }
    size_t count = edges->len;
    return scg_value_graph(SCG_KIND_DIGRAPH, nodes, (ScgEdge *)g_array_free(edges, false), count,
                           error);
}

int main(int argc, char **argv)
{
    if (argc != 3)
        return 2;
    g_autoptr(GError) error = NULL;
    g_autoptr(ScgValue) graph = read_graph(g_ascii_strtoull(argv[1], NULL, 10), argv[2], &error);
    ScgBudget budget = {.steps = G_MAXINT64, .bytes = G_MAXINT64};
    gint64 began = g_get_monotonic_time();
    g_autoptr(ScgValue) dag =
        graph != NULL ? scg_builtin_call_plain("scc_graph", &graph, 1, &budget, &error) : NULL;
    if (dag == NULL) {
        fprintf(stderr, "%s\n", error->message);
        return 1;
    }
    printf("%zu %f\n", scg_graph_node_count(dag), (double)(g_get_monotonic_time() - began) / 1e6);
    return 0;
}
