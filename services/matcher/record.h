/* record.h - stores results, each once. One call is one transaction, and is safe to repeat. */
#pragma once
#include "matcher/job.h"

/* `jobs` are matches of one tournament. Those that are already finished are passed over. If they
 * complete a round, the same transaction pairs the next, and `advanced` is set. */
G_GNUC_WARN_UNUSED_RESULT
bool scg_record_matches(ScgDb *db, const GPtrArray *jobs, bool *advanced, GError **error);

/* `jobs` are images, which become claims of their target labs. */
G_GNUC_WARN_UNUSED_RESULT
bool scg_record_images(ScgDb *db, const GPtrArray *jobs, GError **error);
