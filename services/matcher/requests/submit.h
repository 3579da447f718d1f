/* submit.h - games that are handed in, and have no opponent. */
#pragma once
#include "matcher/workers/job.h"

/* The request has its lab. Sets its `work`, or else the `game_id` already stored under its key. */
G_GNUC_WARN_UNUSED_RESULT
bool scg_submission_prepare(ScgDb *db, ScgServiceRequest *service_request, const char *bundle,
                            GError **error);

/* Unless the worker refused the moves, stores the game once and sets the service request's
 * `game_id`. */
G_GNUC_WARN_UNUSED_RESULT
bool scg_submission_store(ScgDb *db, ScgJob *job, GError **error);
