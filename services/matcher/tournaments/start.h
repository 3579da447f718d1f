/* start.h - starts a tournament: its entrants, its claims and its first round, all or none. */
#pragma once
#include "bus/bus.h"
#include "store/db.h"

/* Gives the `id` of the tournament that has the request's key, made now or earlier. One whose time
 * has not come is only scheduled. */
G_GNUC_WARN_UNUSED_RESULT
bool scg_tournament_create(ScgDb *db, const Scg__StartTournament *request, gint64 *id,
                           GError **error);

/* Starts a scheduled tournament, in a transaction that has locked the lab's head. Any error but
 * SCG_ERROR_UNAVAILABLE says why it cannot be played. */
G_GNUC_WARN_UNUSED_RESULT
bool scg_tournament_start(ScgDb *db, gint64 id, GError **error);

/* Makes and starts a tournament for each row of `plans`: a lab's id and a plan. It needs such a
 * transaction too, so each must be one that can be played. */
G_GNUC_WARN_UNUSED_RESULT
bool scg_tournaments_start_listed(ScgDb *db, const PGresult *plans, GError **error);
