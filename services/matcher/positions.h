/* positions.h - what games do to the positions that scholars hold. */
#pragma once
#include "matcher/job.h"

/* Applies the games of `jobs`, whose ids are `game_ids`, in their order, and returns the rows that
 * they touched. The caller's transaction has locked the lab's head, and read its `changes`. */
ScgHoldings *scg_positions_record(ScgDb *db, const GPtrArray *jobs, const gint64 *game_ids,
                                  gint64 changes, GError **error);
