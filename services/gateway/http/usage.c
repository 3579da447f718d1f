#include "gateway/http/usage.h"

#include <string.h>

struct ScgUsages {
    GTree *by_party; /* not a hash table: strangers choose names, and could make them collide */
    ScgUsageLimit limits[SCG_HELD_KINDS];
    gint64 held[SCG_HELD_KINDS];
    gint64 large_holders[SCG_HELD_KINDS];
};

struct ScgUsage {
    ScgUsages *usages;
    char *party;
    gint64 held[SCG_HELD_KINDS];
    guint64 pass;
    gint64 loop_us;
};

static int compare_parties(const void *a, const void *b, void *unused G_GNUC_UNUSED)
{
    return strcmp(a, b);
}

ScgUsages *scg_usages_new(const ScgUsageLimit limits[SCG_HELD_KINDS])
{
    ScgUsages *usages = g_new0(ScgUsages, 1);
    usages->by_party = g_tree_new_full(compare_parties, NULL, g_free, g_free);
    memcpy(usages->limits, limits, sizeof usages->limits);
    return usages;
}

void scg_usages_free(ScgUsages *usages)
{
    g_tree_unref(usages->by_party);
    g_free(usages);
}

ScgUsage *scg_usage_acquire(ScgUsages *usages, const char *party)
{
    ScgUsage *usage = g_tree_lookup(usages->by_party, party);
    if (usage == NULL) {
        usage = g_new(ScgUsage, 1);
        *usage = (ScgUsage){.usages = usages, .party = g_strdup(party)};
        g_tree_insert(usages->by_party, usage->party, usage);
    }
    scg_usage_add(usage, SCG_HELD_REQUESTS, 1);
    return usage;
}

void scg_usage_release(ScgUsage *usage)
{
    scg_usage_add(usage, SCG_HELD_REQUESTS, -1);
    if (usage->held[SCG_HELD_REQUESTS] == 0)
        g_tree_remove(usage->usages->by_party, usage->party);
}

static bool holds_much(const ScgUsage *usage, ScgHeld kind)
{
    return usage->held[kind] > usage->usages->limits[kind].small;
}

void scg_usage_add(ScgUsage *usage, ScgHeld kind, gint64 amount)
{
    ScgUsages *usages = usage->usages;
    usages->large_holders[kind] -= holds_much(usage, kind);
    usage->held[kind] += amount;
    usages->held[kind] += amount;
    usages->large_holders[kind] += holds_much(usage, kind);
}

gint64 scg_usage_exceeded(const ScgUsage *usage, ScgHeld kind)
{
    const ScgUsages *usages = usage->usages;
    const ScgUsageLimit *limit = &usages->limits[kind];
    gint64 most = limit->each;
    if (holds_much(usage, kind) && usages->held[kind] > limit->all)
        most = MIN(most, MAX(limit->small, limit->all / usages->large_holders[kind]));
    return usage->held[kind] > most ? most : 0;
}

gint64 scg_usage_add_loop_time(ScgUsage *usage, guint64 pass, gint64 microseconds)
{
    usage->loop_us = (usage->pass == pass ? usage->loop_us : 0) + microseconds;
    usage->pass = pass;
    return usage->loop_us;
}
