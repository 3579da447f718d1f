/* open.h - a lab's everyday play: matches between whoever is free, while there is something to
 * learn from them. */
#pragma once
#include "matcher/tournaments/tournament.h"

/* Stores the matches that are worth playing now, and sets `paired` if there are any. The caller's
 * transaction has locked the lab's head. */
G_GNUC_WARN_UNUSED_RESULT
bool scg_open_pair(ScgDb *db, const ScgTournament *tournament, bool *paired, GError **error);
