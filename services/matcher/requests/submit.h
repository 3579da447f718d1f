/* submit.h - games that are handed in, and have no opponent. */
#pragma once
#include "matcher/workers/job.h"

/* Gives an errand that knows its lab either its `work`, or the `game_id` that its key has. */
G_GNUC_WARN_UNUSED_RESULT
bool scg_submission_prepare(ScgDb *db, ScgErrand *errand, const char *bundle, GError **error);

/* Unless the worker refused the moves, stores the game once and sets the errand's `game_id`. */
G_GNUC_WARN_UNUSED_RESULT
bool scg_submission_store(ScgDb *db, ScgJob *job, GError **error);
