/* positions.h - what games, and changes of mind, do to the positions that scholars hold. */
#pragma once
#include "matcher/game_rows.h"

/* Applies stored `rows` (ScgGameRow) in their order, and returns the positions that they touched.
 */
ScgHoldings *scg_positions_record(ScgDb *db, const ScgLabHead *head, const GArray *rows,
                                  GError **error);

/* One transaction. Gives the scholar's lab, or 0 if the scholar held no position on the claim. */
G_GNUC_WARN_UNUSED_RESULT
bool scg_position_revise(ScgDb *db, const Scg__Revise *request, gint64 *lab_id, GError **error);
