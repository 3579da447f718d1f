#include "base/interrupt.h"

static _Thread_local ScgInterrupt current;

ScgInterrupt scg_interrupt_when(ScgInterrupt interrupt)
{
    ScgInterrupt before = current;
    current = interrupt;
    return before;
}

bool scg_may_go_on(GError **error)
{
    return current.test == NULL || !current.test(current.data) ||
           scg_fail(error, SCG_ERROR_UNAVAILABLE, "the computation was interrupted");
}
