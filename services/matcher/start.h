/* start.h - starts a tournament: its entrants, its claims and its first round, all or none. */
#pragma once
#include "bus/bus.h"
#include "store/db.h"

/* Gives the `id` of the tournament that has the request's key, started now or earlier. */
G_GNUC_WARN_UNUSED_RESULT
bool scg_tournament_start(ScgDb *db, const Scg__StartTournament *request, gint64 *id,
                          GError **error);
