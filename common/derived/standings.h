/* standings.h - scholars' standings, read from PostgreSQL. */
#pragma once
#include "rating/tally.h"
#include "store/db.h"

/* Every scholar of the lab, as the strength service last left it: named, and not yet ranked. */
GArray *scg_standings_of_lab(ScgDb *db, gint64 lab_id, GError **error);
/* Every entrant, by the tournament's own stored games: named, and not yet ranked. */
GArray *scg_standings_of_tournament(ScgDb *db, gint64 tournament_id, GError **error);
/* Fills in their `verdicts`, from one tournament, or with 0 from each claim's latest settling.
 * Without `secret_too`, tournaments whose games only the owner may see do not count. */
G_GNUC_WARN_UNUSED_RESULT
bool scg_standings_add_verdicts(GArray *standings, ScgDb *db, gint64 lab_id, gint64 tournament_id,
                                bool secret_too, GError **error);

/* Adds rows that start with the columns of the SQL function `rivalries`. */
void scg_tally_add_rivalries(ScgTally *tally, const PGresult *rows);
