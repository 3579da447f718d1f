/* settle.h - the course of a tournament that settles claims, or challenges their verdicts.
 *
 * Where a parameter is left open, the first round has each entrant propose. The next polls each for
 * its positions, which seats it. Every later round has a game for each seat of the larger side of
 * every claim that is still running, and the games of two scholars share matches.
 *
 * Each of these needs a transaction that has locked the lab's head. */
#pragma once
#include "matcher/workers/job.h"

/* Of a tournament that has its entrants: opens a settling for each whole topic of its plan, and for
 * each of `claim_ids`, an array as PostgreSQL writes it. */
G_GNUC_WARN_UNUSED_RESULT
bool scg_settle_open(ScgDb *db, const ScgTournament *tournament, const char *claim_ids,
                     GError **error);
/* Seats those who answered `jobs`, which are polls of one tournament. */
G_GNUC_WARN_UNUSED_RESULT
bool scg_settle_record_polls(ScgDb *db, const GPtrArray *jobs, GError **error);
/* With no unfinished match: takes up the last round, and stores the next or ends the tournament. */
G_GNUC_WARN_UNUSED_RESULT
bool scg_settle_advance(ScgDb *db, const ScgTournament *tournament, GError **error);
