#include "base/interrupt.h"

static _Thread_local ScgInterruptTest is_interrupted;
static _Thread_local void *test_data;

void scg_interrupt_when(ScgInterruptTest test, void *data)
{
    is_interrupted = test;
    test_data = data;
}

bool scg_may_go_on(GError **error)
{
    return is_interrupted == NULL || !is_interrupted(test_data) ||
           scg_fail(error, SCG_ERROR_UNAVAILABLE, "the computation was interrupted");
}
