/* standings.h - scholars' standings, read from PostgreSQL. */
#pragma once
#include "rating/tally.h"
#include "store/db.h"

/* The lab's first `count` scholars as the strength service last left them: named, the best first,
 * and not yet ranked. */
GArray *scg_best_standings(ScgDb *db, gint64 lab_id, ScgRankBy by, gint64 count, GError **error);
/* Every entrant, by the tournament's own stored games: named, and not yet ranked. */
GArray *scg_standings_of_tournament(ScgDb *db, gint64 tournament_id, GError **error);

/* Adds rows that start with the columns of the SQL function `rivalries`. */
void scg_tally_add_rivalries(ScgTally *tally, const PGresult *rows);
