/* selection.h - picks each match's claims from what the lab knows, by a claim source's `pick_sql`.
 */
#pragma once
#include "matcher/tournaments/draw.h"

/* Sets the topics of a draw that has its pairs. Where there are too few such claims for a pair,
 * the rest of its match is dealt as in `alternate`. */
G_GNUC_WARN_UNUSED_RESULT
bool scg_select_claims(ScgDraw *draw, GError **error);
