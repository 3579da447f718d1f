/* holdings.h - working copies of rows of the table `held`, and a cache of them.
 *
 * A transaction that may change those rows adds one to `lab_head.changes`. That count tells
 * whether a cache is good enough. */
#pragma once
#include "bus/bus.h"
#include "store/db.h"

typedef struct {
    Scg__Role position; /* none where nothing is held */
    gint32 avatar_version;
    gint64 since_game;
} ScgHolding;

typedef struct ScgHoldings ScgHoldings;
/* Bounded, of one epoch of one lab, and safe to share between threads. */
typedef struct ScgHeldCache ScgHeldCache;

ScgHeldCache *scg_held_cache_new(gint64 lab_id, gint64 epoch);
void scg_held_cache_free(ScgHeldCache *cache);
/* The first time, reads all that is held in the lab, if that fits: then the cache also knows what
 * nobody holds. The caller's transaction has locked the lab's head, and read its `changes`. */
G_GNUC_WARN_UNUSED_RESULT
bool scg_held_cache_warm(ScgHeldCache *cache, ScgDb *db, gint64 changes, GError **error);
/* `saved` has been committed, by a transaction that found the count at `changes`. */
void scg_held_cache_update(ScgHeldCache *cache, const ScgHoldings *saved, gint64 changes);

ScgHoldings *scg_holdings_new(void);
void scg_holdings_free(ScgHoldings *holdings);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScgHoldings, scg_holdings_free)

/* The row for a well-formed claim id and a scholar; borrowed. Asking for it makes it one of the
 * rows that are loaded. */
ScgHolding *scg_holdings_at(ScgHoldings *holdings, const char *claim, gint64 scholar_id);
/* Loads the rows as they were when the count was `as_of`, or later. */
G_GNUC_WARN_UNUSED_RESULT
bool scg_holdings_load(ScgHoldings *holdings, ScgDb *db, ScgHeldCache *cache, gint64 as_of,
                       GError **error);
/* Writes those that have changed since. */
G_GNUC_WARN_UNUSED_RESULT
bool scg_holdings_save(const ScgHoldings *holdings, ScgDb *db, gint64 epoch, GError **error);
