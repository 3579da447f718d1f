/* The positions that a search remembers. */
#include "game/search/internal.h"

enum { MEMO_BYTES = 192 << 20, ENTRY_BYTES = 256 };

static guint entry_hash(gconstpointer entry)
{
    return ((const ScgMemoEntry *)entry)->hash;
}

static gboolean entry_equal(gconstpointer a, gconstpointer b)
{
    return scg_value_equal(((const ScgMemoEntry *)a)->key, ((const ScgMemoEntry *)b)->key);
}

static void entry_free(gpointer data)
{
    ScgMemoEntry *entry = data;
    scg_value_unref(entry->key);
    scg_value_unref(entry->move);
    g_free(entry);
}

void scg_memo_init(ScgMemo *memo)
{
    *memo = (ScgMemo){.table = g_hash_table_new_full(entry_hash, entry_equal, entry_free, NULL)};
}

void scg_memo_clear(ScgMemo *memo)
{
    g_hash_table_unref(memo->table);
}

const ScgMemoEntry *scg_search_recall(const ScgSearch *search, ScgValue *key)
{
    ScgMemoEntry probe = {.key = key, .hash = (guint)scg_value_hash(key)};
    const ScgMemoEntry *entry = g_hash_table_lookup(search->memo.table, &probe);
    if (entry == NULL || entry->finding.status == SCG_SEARCH_DECIDED)
        return entry;
    return entry->round == search->round ? entry : NULL;
}

void scg_search_remember(ScgSearch *search, ScgValue *key, ScgFinding finding, ScgValue *move)
{
    ScgMemo *memo = &search->memo;
    if (memo->bytes > MEMO_BYTES) {
        g_hash_table_remove_all(memo->table);
        memo->bytes = 0;
    }
    size_t weight = scg_value_weight(key) + (move != NULL ? scg_value_weight(move) : 0);
    memo->bytes += ENTRY_BYTES + weight - MIN(weight, memo->shared_bytes);
    ScgMemoEntry *entry = g_new(ScgMemoEntry, 1);
    *entry = (ScgMemoEntry){.key = scg_value_ref(key),
                            .hash = (guint)scg_value_hash(key),
                            .round = search->round,
                            .finding = finding,
                            .move = move != NULL ? scg_value_ref(move) : NULL};
    g_hash_table_add(memo->table, entry);
}
