/* DIMACS and QDIMACS. */
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    check_reading(bytes, size, size % 2 == 0 ? SCG_KIND_CNF : SCG_KIND_QBF, NULL);
    return 0;
}
