/* history.h - what a Swiss tournament has to remember: who has met whom, and how it went. */
#pragma once
#include "matcher/job.h"
#include "matcher/pairing.h"

typedef struct ScgHistory ScgHistory;

/* Adds the results of `jobs`, which are matches of one round, to the table `meeting`. */
G_GNUC_WARN_UNUSED_RESULT
bool scg_history_record(ScgDb *db, const GPtrArray *jobs, GError **error);

/* Reads it back, and ranks the entrants by the lab's rule. Equals stand in order of place. */
ScgHistory *scg_history_load(ScgDb *db, const ScgTournament *tournament, GError **error);
void scg_history_free(ScgHistory *history);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScgHistory, scg_history_free)

/* Borrowed. Scholars are numbered by their places. */
const ScgSwissField *scg_history_field(const ScgHistory *history);
