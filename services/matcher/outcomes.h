/* outcomes.h - what becomes of a job once a worker has reported it, or none can: it is stored,
 * replayed first, retried or given up. Each function takes the job that it is given. */
#pragma once
#include "matcher/state.h"

/* Takes `*envelope`, an unchecked Result, if it keeps it. */
void scg_outcome_take(ScgMatcher *matcher, ScgJob *job, GBytes *peer, const ScgSender *sender,
                      Scg__Envelope **envelope);
/* The workforce's `give_up`; `context` is the matcher. */
void scg_outcome_give_up(ScgJob *job, const char *reason, void *context);
/* Waits for the batch that is being stored, if any, and tells those whom it concerns. */
void scg_outcomes_collect(ScgMatcher *matcher);
