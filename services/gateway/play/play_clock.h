/* play_clock.h - lets play time pass while this gateway can take answers. Scholars' clocks run on
 * it, so time during which the platform was down or stalled is not theirs. */
#pragma once
#include "service/service.h"

/* Start from {0}. */
typedef struct {
    gint64 next_beat;
    gint64 last_beat; /* that reached the database */
} ScgPlayClock;

/* Call it in every pass. Returns the milliseconds until it is next due. */
long scg_play_clock_run(ScgPlayClock *clock, ScgService *service);
