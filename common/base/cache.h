/* cache.h - things by name, up to a total weight; the least recently used go first. */
#pragma once
#include <glib.h>

typedef struct ScgCache ScgCache;

/* The newest entry stays, whatever it weighs. A cache has no lock. */
ScgCache *scg_cache_new(size_t capacity, GDestroyNotify free_item);
void scg_cache_free(ScgCache *cache);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScgCache, scg_cache_free)

/* Borrowed until the next change, or NULL. */
gpointer scg_cache_get(ScgCache *cache, const char *key);
/* Takes `item`, in place of any under that key. */
void scg_cache_put(ScgCache *cache, const char *key, gpointer item, size_t weight);
/* Drops the least recently used until the rest weigh `weight` at most. */
void scg_cache_shrink(ScgCache *cache, size_t weight);
