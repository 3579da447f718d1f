/* clock.h - a program's time for one prompt. No I/O.
 *
 * It is charged for the processor time of all its processes, and for the time in which none of them
 * wants a processor. So neither a busy machine nor a suspended one costs it anything. */
#pragma once
#include "bridge/tree.h"

/* The clock is to be given a sample after each wait of this length. */
enum { SCG_CLOCK_TICK_MS = 20 };

/* Start from {0}. */
typedef struct {
    gint64 ticks;
    gint64 cpu_ms; /* at the last of them */
    gint64 charged_ms;
} ScgProgramClock;

/* Returns whether the program is still within `limit_ms`. */
bool scg_clock_tick(ScgProgramClock *clock, ScgTreeUsage usage, gint64 limit_ms);
