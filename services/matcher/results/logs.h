/* logs.h - keeps the newest of what hosted avatars print. */
#pragma once
#include "matcher/workers/job.h"

/* `jobs` are steps of matches, with their results. A match's later steps add to its logs. */
G_GNUC_WARN_UNUSED_RESULT
bool scg_logs_store(ScgDb *db, const GPtrArray *jobs, GError **error);
