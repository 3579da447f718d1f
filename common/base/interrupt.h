/* interrupt.h - lets a thread be called out of a long computation, or of a wait for users' code.
 *
 * The evaluator, the sandbox and the bridge ask as they go. A thread that has set no test is never
 * interrupted. What an interrupted computation gives must be thrown away. */
#pragma once
#include "base/error.h"

typedef bool (*ScgInterruptTest)(void *data);

/* For the calling thread, in place of its last. NULL sets none. */
void scg_interrupt_when(ScgInterruptTest test, void *data);

/* Fails with SCG_ERROR_UNAVAILABLE if the thread's test is true. */
G_GNUC_WARN_UNUSED_RESULT
bool scg_may_go_on(GError **error);
