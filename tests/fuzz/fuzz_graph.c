/* Every format of graph file. */
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    static const char *const COLUMNS[] = {NULL, NULL, NULL, "1,2,3", "target,source"};
    check_reading(bytes, size, size % 2 == 0 ? SCG_KIND_DAG : SCG_KIND_GRAPH,
                  COLUMNS[size % G_N_ELEMENTS(COLUMNS)]);
    return 0;
}
