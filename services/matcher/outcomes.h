/* outcomes.h - what becomes of a job in the end: it is stored, replayed first, retried, given up
 * or cancelled. Each function takes the job that it is given. */
#pragma once
#include "matcher/state.h"

/* Takes `*envelope`, an unchecked Result, if it keeps it. */
void scg_outcome_take(ScgMatcher *matcher, ScgJob *job, GBytes *peer, const ScgSender *sender,
                      Scg__Envelope **envelope);
/* The workforce's `give_up`; `context` is the matcher. */
void scg_outcome_give_up(ScgJob *job, const char *reason, void *context);
/* Waits for the batch that is being stored, if any, and tells those whom it concerns. */
void scg_outcomes_collect(ScgMatcher *matcher);
/* Ends the jobs that are past their deadline, or that nobody wants any more. A match is looked up
 * in PostgreSQL, so it does not matter which matcher cancelled it, or why. */
void scg_outcomes_cancel_due(ScgMatcher *matcher);
