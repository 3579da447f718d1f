/* rejudge.h - judges a page of old games by a lab's present meaning. The old rows stay. */
#pragma once
#include "matcher/workers/job.h"

/* The request has its lab. Sets its next `page` of games, and its `work` unless that is empty. */
G_GNUC_WARN_UNUSED_RESULT
bool scg_rejudging_prepare(ScgDb *db, ScgServiceRequest *service_request, const char *bundle,
                           GError **error);

/* If the request says to apply them, stores the new judgements that the epoch still lacks. */
G_GNUC_WARN_UNUSED_RESULT
bool scg_rejudging_store(ScgDb *db, const ScgJob *job, GError **error);

/* Fills in `summary`, which borrows from `job` and from the returned array. */
GPtrArray *scg_rejudging_summarise(const ScgJob *job, Scg__Rejudged *summary);
