/* rejudge.h - judges a page of old games by a lab's present meaning. The old rows stay. */
#pragma once
#include "matcher/workers/job.h"

/* Gives an errand that knows its lab the next `page`, and `work` unless that is empty. */
G_GNUC_WARN_UNUSED_RESULT
bool scg_rejudging_prepare(ScgDb *db, ScgErrand *errand, const char *bundle, GError **error);

/* If the request says to apply them, stores the new judgements that the epoch still lacks. */
G_GNUC_WARN_UNUSED_RESULT
bool scg_rejudging_store(ScgDb *db, const ScgJob *job, GError **error);

/* Fills in `summary`, which borrows from `job` and from the returned array. */
GPtrArray *scg_rejudging_summarise(const ScgJob *job, Scg__Rejudged *summary);
