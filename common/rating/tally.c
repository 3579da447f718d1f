#include "rating/tally.h"

#include "rating/strength.h"

typedef struct {
    int id;
    int circle;
    ScgRecord record;
} Scholar;

struct ScgTally {
    GArray *scholars;
    GArray *strengths; /* beside `scholars`, as the solver wants them */
    GArray *meetings;
    /* Both give an index plus one. */
    GHashTable *scholar_by_id;
    GHashTable *meeting_by_indexes;
};

/* A meeting's key is its two indexes, packed in the pointer itself. */
G_STATIC_ASSERT(sizeof(gpointer) >= sizeof(guint64));

static guint hash_indexes(gconstpointer key)
{
    return (guint)((GPOINTER_TO_SIZE(key) * 0x9E3779B97F4A7C15U) >> 32);
}

ScgTally *scg_tally_new(void)
{
    ScgTally *tally = g_new(ScgTally, 1);
    tally->scholars = g_array_new(false, false, sizeof(Scholar));
    tally->strengths = g_array_new(false, false, sizeof(double));
    tally->meetings = g_array_new(false, false, sizeof(ScgPairScores));
    tally->scholar_by_id = g_hash_table_new(NULL, NULL);
    tally->meeting_by_indexes = g_hash_table_new(hash_indexes, NULL);
    return tally;
}

void scg_tally_free(ScgTally *tally)
{
    if (tally == NULL)
        return;
    g_array_unref(tally->scholars);
    g_array_unref(tally->strengths);
    g_array_unref(tally->meetings);
    g_hash_table_unref(tally->scholar_by_id);
    g_hash_table_unref(tally->meeting_by_indexes);
    g_free(tally);
}

/* The scholar's index plus one, or 0. */
static guint place_of(const ScgTally *tally, int id)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(tally->scholar_by_id, GINT_TO_POINTER(id)));
}

static guint enter_scholar(ScgTally *tally, int id)
{
    guint place = place_of(tally, id);
    if (place == 0) {
        Scholar scholar = {.id = id};
        double strength = SCG_UNPLAYED_STRENGTH;
        g_array_append_val(tally->scholars, scholar);
        g_array_append_val(tally->strengths, strength);
        place = tally->scholars->len;
        g_hash_table_insert(tally->scholar_by_id, GINT_TO_POINTER(id), GUINT_TO_POINTER(place));
    }
    return place - 1;
}

static ScgPairScores *enter_meeting(ScgTally *tally, guint first, guint second)
{
    gpointer key = GSIZE_TO_POINTER((gsize)first << 32 | second);
    guint place = GPOINTER_TO_UINT(g_hash_table_lookup(tally->meeting_by_indexes, key));
    if (place == 0) {
        ScgPairScores meeting = {.first = first, .second = second};
        g_array_append_val(tally->meetings, meeting);
        place = tally->meetings->len;
        g_hash_table_insert(tally->meeting_by_indexes, key, GUINT_TO_POINTER(place));
    }
    return &g_array_index(tally->meetings, ScgPairScores, place - 1);
}

void scg_tally_add(ScgTally *tally, int scholar, int opponent, const ScgRecord *record)
{
    guint own = enter_scholar(tally, scholar);
    guint other = enter_scholar(tally, opponent);
    ScgPairScores *meeting = enter_meeting(tally, MIN(own, other), MAX(own, other));
    *(own < other ? &meeting->first_scored : &meeting->second_scored) += record->payoff;
    /* Each of the two adds its own half of the encounters. */
    meeting->draws += (double)record->encounters / 2 - (double)record->faults;

    ScgRecord *sum = &g_array_index(tally->scholars, Scholar, own).record;
    sum->payoff += record->payoff;
    sum->encounters += record->encounters;
    sum->faults += record->faults;
    sum->forfeits += record->forfeits;
}

void scg_tally_guess(ScgTally *tally, int scholar, double strength)
{
    guint place = place_of(tally, scholar);
    if (place != 0)
        g_array_index(tally->strengths, double, place - 1) = strength;
}

static guint find_root(guint *parents, guint index)
{
    while (parents[index] != index)
        index = parents[index] = parents[parents[index]];
    return index;
}

/* A circle goes by its least id, which does not depend on the order of the games. */
static void find_circles(ScgTally *tally)
{
    Scholar *scholars = &g_array_index(tally->scholars, Scholar, 0);
    g_autofree guint *parents = g_new0(guint, tally->scholars->len);
    for (guint i = 0; i < tally->scholars->len; i++)
        parents[i] = i;
    for (guint k = 0; k < tally->meetings->len; k++) {
        const ScgPairScores *meeting = &g_array_index(tally->meetings, ScgPairScores, k);
        guint a = find_root(parents, meeting->first), b = find_root(parents, meeting->second);
        parents[a] = parents[b] = scholars[a].id < scholars[b].id ? a : b;
    }
    for (guint i = 0; i < tally->scholars->len; i++)
        scholars[i].circle = scholars[find_root(parents, i)].id;
}

static void solve_by(ScgTally *tally, void (*method)(const ScgPayoffs *, double *))
{
    if (tally->scholars->len == 0)
        return;
    ScgPayoffs payoffs = {.meetings = &g_array_index(tally->meetings, ScgPairScores, 0),
                          .meeting_count = tally->meetings->len,
                          .scholar_count = tally->scholars->len};
    method(&payoffs, &g_array_index(tally->strengths, double, 0));
    find_circles(tally);
}

void scg_tally_solve(ScgTally *tally)
{
    solve_by(tally, scg_strength_solve);
}

void scg_tally_solve_printed(ScgTally *tally)
{
    solve_by(tally, scg_strength_printed);
}

size_t scg_tally_count(const ScgTally *tally)
{
    return tally->scholars->len;
}

ScgStanding scg_tally_standing_at(const ScgTally *tally, size_t index)
{
    const Scholar *scholar = &g_array_index(tally->scholars, Scholar, index);
    return (ScgStanding){.scholar = scholar->id,
                         .circle = scholar->circle,
                         .strength = g_array_index(tally->strengths, double, index),
                         .record = scholar->record};
}

ScgStanding scg_tally_standing(const ScgTally *tally, int scholar)
{
    guint place = place_of(tally, scholar);
    if (place == 0)
        return (ScgStanding){.scholar = scholar, .strength = SCG_UNPLAYED_STRENGTH};
    return scg_tally_standing_at(tally, place - 1);
}

size_t scg_tally_bytes(const ScgTally *tally)
{
    enum { HASH_ENTRY_BYTES = 24 };
    return tally->scholars->len * (sizeof(Scholar) + sizeof(double) + HASH_ENTRY_BYTES) +
           tally->meetings->len * (sizeof(ScgPairScores) + HASH_ENTRY_BYTES);
}
