/* history.h - what pairing has to remember of a tournament: who has met whom, and how it went. */
#pragma once
#include "matcher/job.h"
#include "rating/ranking.h"

typedef struct ScgHistory ScgHistory;

/* Whether the plan calls for a history from the start. */
bool scg_history_is_kept(const ScgSchedule *plan);
/* Adds the results of `jobs`, which are matches of one tournament, to the table `meeting`. */
G_GNUC_WARN_UNUSED_RESULT
bool scg_history_record(ScgDb *db, const GPtrArray *jobs, GError **error);
/* For a tournament that has kept none so far: counts the meetings, without their results. */
G_GNUC_WARN_UNUSED_RESULT
bool scg_history_begin_late(ScgDb *db, gint64 tournament_id, GError **error);

/* Reads it back, and ranks the `count` entrants by the lab's rule. Here and below, scholars are
 * numbered by their places, and equals stand in that order. */
ScgHistory *scg_history_load(ScgDb *db, const ScgTournament *tournament, guint count,
                             GError **error);
void scg_history_free(ScgHistory *history);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScgHistory, scg_history_free)

guint scg_history_meetings(const ScgHistory *history, guint a, guint b);
/* What `a` has scored against `b`. */
double scg_history_payoff(const ScgHistory *history, guint a, guint b);
/* The scholar who stands at `index`, from 0. */
guint scg_history_ranked(const ScgHistory *history, guint index);
/* Borrowed, and without a name. */
const ScgStanding *scg_history_standing(const ScgHistory *history, guint scholar);
