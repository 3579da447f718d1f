/* ledger.h - adds games to a lab, with all that follows from them: their claims, held positions,
 * revisions and suspensions.
 *
 * A lab's head is the first thing that any transaction locks. So a lab has one writer at a time,
 * and whatever that reads stays true until it commits. */
#pragma once
#include "matcher/results/game_rows.h"

typedef struct ScgLedger ScgLedger;

/* Begins a transaction and locks the lab's head. Borrows `cache`, which is of that lab and epoch,
 * or NULL. Freeing an uncommitted ledger rolls back. */
ScgLedger *scg_ledger_open(ScgDb *db, gint64 lab_id, gint64 epoch, ScgHeldCache *cache,
                           GError **error);
void scg_ledger_free(ScgLedger *ledger);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScgLedger, scg_ledger_free)

/* Reads all of the lab's held positions into the cache, the first time. Call it before appending.
 */
G_GNUC_WARN_UNUSED_RESULT
bool scg_ledger_warm_cache(ScgLedger *ledger, GError **error);

/* Once at most. Stores `rows` (ScgGameRow; one or more) in their order, and gives each its id. */
G_GNUC_WARN_UNUSED_RESULT
bool scg_ledger_append(ScgLedger *ledger, GArray *rows, GError **error);
G_GNUC_WARN_UNUSED_RESULT
bool scg_ledger_commit(ScgLedger *ledger, GError **error);
