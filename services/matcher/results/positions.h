/* positions.h - what games, and changes of mind, do to the positions that scholars hold. */
#pragma once
#include "matcher/results/games.h"

/* Applies stored `rows` (ScgGameRow) in their order, and returns the positions that they touched.
 * It passes over the games of a tournament on hidden claims that has not finished. */
ScgHoldings *scg_positions_record(ScgDb *db, const ScgLabHead *head, const GArray *rows,
                                  GError **error);

/* Applies those games, if the tournament is such a one and has finished. */
G_GNUC_WARN_UNUSED_RESULT
bool scg_positions_reveal(ScgDb *db, gint64 tournament_id, GError **error);

/* One transaction. Gives the scholar's lab, or 0 if the scholar held no position on the claim. */
G_GNUC_WARN_UNUSED_RESULT
bool scg_position_revise(ScgDb *db, const Scg__Revise *request, gint64 *lab_id, GError **error);
