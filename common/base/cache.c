#include "base/cache.h"

#include <string.h>

typedef struct {
    GList link; /* in `by_age`, with the entry as its data */
    char *key;
    gpointer item;
    size_t weight;
} Entry;

struct ScgCache {
    GHashTable *by_key;
    GQueue by_age; /* the newest first */
    size_t weight;
    size_t capacity;
    GDestroyNotify free_item;
};

ScgCache *scg_cache_new(size_t capacity, GDestroyNotify free_item)
{
    ScgCache *cache = g_new(ScgCache, 1);
    *cache = (ScgCache){.by_key = g_hash_table_new(g_str_hash, g_str_equal),
                        .capacity = capacity,
                        .free_item = free_item};
    return cache;
}

static void drop(ScgCache *cache, Entry *entry)
{
    g_hash_table_remove(cache->by_key, entry->key);
    g_queue_unlink(&cache->by_age, &entry->link);
    cache->weight -= entry->weight;
    cache->free_item(entry->item);
    g_free(entry->key);
    g_free(entry);
}

void scg_cache_shrink(ScgCache *cache, size_t weight)
{
    while (cache->weight > weight)
        drop(cache, g_queue_peek_tail(&cache->by_age));
}

void scg_cache_free(ScgCache *cache)
{
    scg_cache_shrink(cache, 0);
    g_hash_table_unref(cache->by_key);
    g_free(cache);
}

gpointer scg_cache_get(ScgCache *cache, const char *key)
{
    Entry *entry = g_hash_table_lookup(cache->by_key, key);
    if (entry == NULL)
        return NULL;
    g_queue_unlink(&cache->by_age, &entry->link);
    g_queue_push_head_link(&cache->by_age, &entry->link);
    return entry->item;
}

void scg_cache_put(ScgCache *cache, const char *key, gpointer item, size_t weight)
{
    Entry *entry = g_hash_table_lookup(cache->by_key, key);
    if (entry != NULL)
        drop(cache, entry);
    weight += sizeof *entry + strlen(key);
    scg_cache_shrink(cache, cache->capacity - MIN(weight, cache->capacity));

    entry = g_new(Entry, 1);
    *entry = (Entry){.link.data = entry, .key = g_strdup(key), .item = item, .weight = weight};
    g_hash_table_insert(cache->by_key, entry->key, entry);
    g_queue_push_head_link(&cache->by_age, &entry->link);
    cache->weight += weight;
}
