#include "belief/ladder.h"

#include <math.h>

typedef struct {
    char *claim_id;
    ScgOrdered claim; /* kept only if it was a record */
    bool was_record;
    double distance;
    guint beaten_by; /* an index; G_MAXUINT while it stands */
} Entry;

struct ScgLadder {
    GArray *entries;
    GArray *standing; /* indexes */
};

static void clear_entry(gpointer data)
{
    Entry *entry = data;
    g_free(entry->claim_id);
    scg_ordered_clear(&entry->claim);
}

ScgLadder *scg_ladder_new(void)
{
    ScgLadder *ladder = g_new(ScgLadder, 1);
    ladder->entries = g_array_new(false, false, sizeof(Entry));
    g_array_set_clear_func(ladder->entries, clear_entry);
    ladder->standing = g_array_new(false, false, sizeof(guint));
    return ladder;
}

void scg_ladder_free(ScgLadder *ladder)
{
    if (ladder == NULL)
        return;
    g_array_unref(ladder->entries);
    g_array_unref(ladder->standing);
    g_free(ladder);
}

guint scg_ladder_length(const ScgLadder *ladder)
{
    return ladder->entries->len;
}

ScgRung scg_ladder_at(const ScgLadder *ladder, guint index)
{
    const Entry *entry = &g_array_index(ladder->entries, Entry, index);
    return (ScgRung){.claim_id = entry->claim_id,
                     .was_record = entry->was_record,
                     .stands = entry->was_record && entry->beaten_by == G_MAXUINT,
                     .distance = entry->distance};
}

void scg_ladder_cut(ScgLadder *ladder, guint length)
{
    if (length >= ladder->entries->len)
        return;
    g_array_set_size(ladder->entries, length);
    g_array_set_size(ladder->standing, 0);
    for (guint i = 0; i < length; i++) {
        Entry *entry = &g_array_index(ladder->entries, Entry, i);
        if (entry->was_record && entry->beaten_by >= length) {
            entry->beaten_by = G_MAXUINT;
            g_array_append_val(ladder->standing, i);
        }
    }
}

static Entry *standing_at(const ScgLadder *ladder, guint place)
{
    return &g_array_index(ladder->entries, Entry, g_array_index(ladder->standing, guint, place));
}

void scg_ladder_add(ScgLadder *ladder, const char *claim_id, ScgOrdered claim)
{
    Entry entry = {.claim_id = g_strdup(claim_id),
                   .claim = claim,
                   .was_record = true,
                   .distance = NAN,
                   .beaten_by = G_MAXUINT};
    guint index = ladder->entries->len;
    double distance = 0;
    for (guint place = 0; entry.was_record && place < ladder->standing->len; place++)
        entry.was_record =
            !scg_ordered_beats(&standing_at(ladder, place)->claim, &claim, &distance);
    if (entry.was_record) {
        for (guint place = ladder->standing->len; place-- > 0;) {
            if (!scg_ordered_beats(&claim, &standing_at(ladder, place)->claim, &distance))
                continue;
            entry.distance = fmin(entry.distance, distance);
            standing_at(ladder, place)->beaten_by = index;
            g_array_remove_index_fast(ladder->standing, place);
        }
        g_array_append_val(ladder->standing, index);
    } else {
        scg_ordered_clear(&entry.claim);
    }
    g_array_append_val(ladder->entries, entry);
}
