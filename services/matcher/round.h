/* round.h - takes a tournament from one round to the next. */
#pragma once
#include "matcher/tournament.h"

/* Stores the matches of the round after `finished`, or ends the tournament after its last. The
 * caller's transaction has the tournament's row locked, and has seen that no match is unfinished.
 */
G_GNUC_WARN_UNUSED_RESULT
bool scg_round_advance(ScgDb *db, const ScgTournament *tournament, guint finished, GError **error);

/* Call it last in the transaction that finishes `jobs`, matches of one tournament, with the lab's
 * head locked. Sets `advanced` if there are new matches, or the tournament has ended. */
G_GNUC_WARN_UNUSED_RESULT
bool scg_round_note_finished(ScgDb *db, const GPtrArray *jobs, bool *advanced, GError **error);
