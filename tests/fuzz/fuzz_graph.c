/* Every format of graph file: as the file itself says, and by an option. */
#include "formats/input.h"
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    static const char *const OPTIONS[] = {"1,2,3",
                                          "target,source",
                                          "heading",
                                          "no-heading:weighted",
                                          "no-comments:undirected",
                                          "ignore-counts:exact-names",
                                          "commas"};
    ScgKind kind = size % 2 == 0 ? SCG_KIND_DAG : SCG_KIND_GRAPH;
    size_t formats = 1;
    while (scg_graph_formats[formats].names != NULL)
        formats++;
    const char *names = scg_graph_formats[size % formats].names;
    g_autofree char *name = g_strndup(names, strcspn(names, "|"));
    const char *const ways[] = {NULL, NULL, NULL, name, OPTIONS[size % G_N_ELEMENTS(OPTIONS)]};
    check_reading(bytes, size, kind, ways[size % G_N_ELEMENTS(ways)]);
    return 0;
}
