/* holdings.h - a working copy of some rows of the table `held`. */
#pragma once
#include "matcher/job.h"

typedef struct {
    Scg__Role position; /* none where nothing is held */
    gint64 avatar_version;
    gint64 since_game;
} ScgHolding;

typedef struct ScgHoldings ScgHoldings;

ScgHoldings *scg_holdings_new(void);
void scg_holdings_free(ScgHoldings *holdings);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScgHoldings, scg_holdings_free)

/* The row for a well-formed claim id and a scholar; borrowed. Asking for it makes it one of the
 * rows that are loaded. */
ScgHolding *scg_holdings_at(ScgHoldings *holdings, const char *claim, gint64 scholar_id);
G_GNUC_WARN_UNUSED_RESULT
bool scg_holdings_load(ScgHoldings *holdings, ScgDb *db, GError **error);

/* Applies the games of `jobs`, whose ids are `game_ids`, in their order. The caller's transaction
 * has the lab's head locked. */
G_GNUC_WARN_UNUSED_RESULT
bool scg_holdings_record(ScgDb *db, const GPtrArray *jobs, const gint64 *game_ids, GError **error);
