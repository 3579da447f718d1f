/* meetings.h - a tournament's history, as the table `meeting` keeps it. */
#pragma once
#include "matcher/workers/job.h"

/* Adds the results of `jobs`, which are matches of one tournament. */
G_GNUC_WARN_UNUSED_RESULT
bool scg_meetings_record(ScgDb *db, const GPtrArray *jobs, GError **error);
/* For a tournament that has kept none so far: counts the meetings, without their results. */
G_GNUC_WARN_UNUSED_RESULT
bool scg_meetings_begin_late(ScgDb *db, gint64 tournament_id, GError **error);
/* The history of its `count` entrants, ranked by the lab's rule. Where `early`, a parked match
 * counts as a meeting with no result. */
ScgHistory *scg_meetings_load(ScgDb *db, const ScgTournament *tournament, guint count, bool early,
                              GError **error);
