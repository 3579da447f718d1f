/* challenge.h - seats a challenger against those who stand for a verdict.
 *
 * Each of these needs a transaction that has locked the lab's head. */
#pragma once
#include "store/db.h"

/* Gives a tournament of the format `challenge` its settlings, seats and entrants, for those of
 * `claim_ids` (an array as PostgreSQL writes it) that have a verdict to attack. */
G_GNUC_WARN_UNUSED_RESULT
bool scg_challenge_open(ScgDb *db, gint64 tournament_id, const char *claim_ids, GError **error);

/* Sets `id` to a running challenge of a claim of that `plan` (JSON) in which its challenger has a
 * part already, or to 0. One who waits to be called as a defender steps in. */
G_GNUC_WARN_UNUSED_RESULT
bool scg_challenge_join(ScgDb *db, const char *plan, gint64 *id, GError **error);

/* Starts the challenges that the tournament's games have earned since this was last asked. */
G_GNUC_WARN_UNUSED_RESULT
bool scg_challenges_start_earned(ScgDb *db, gint64 tournament_id, GError **error);
