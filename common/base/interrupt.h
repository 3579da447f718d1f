/* interrupt.h - lets a thread be called out of a long computation, or of a wait for users' code.
 *
 * The evaluator, the sandbox and the bridge ask as they go. A thread that has set no test is never
 * interrupted. What an interrupted computation gives must be thrown away. */
#pragma once
#include "base/error.h"

typedef struct {
    bool (*test)(void *data); /* or NULL */
    void *data;
} ScgInterrupt;

/* For the calling thread. Returns the one that it had, to put back. */
ScgInterrupt scg_interrupt_when(ScgInterrupt interrupt);

/* Fails with SCG_ERROR_UNAVAILABLE if the thread's test is true. */
G_GNUC_WARN_UNUSED_RESULT
bool scg_may_go_on(GError **error);
