/* clocks.h - ends the prompts whose time is up, and queues the parked matches that can go on. */
#pragma once
#include "service/service.h"

/* Start from {0}. */
typedef struct {
    gint64 next_check;
} ScgClocks;

/* Call it in every pass, with `parked` if a match has been parked since the last: an answer may
 * have come while it was with a worker. It takes the hints on ANSWERS, and reports its own errors.
 * Returns whether any match has been queued. */
bool scg_clocks_tick(ScgClocks *clocks, ScgService *service, bool parked);
