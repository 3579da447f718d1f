#include "tournament/history.h"

#include "rating/tally.h"

struct ScgHistory {
    GArray *meetings;
    GHashTable *by_places;
    guint *ranked;
    ScgStanding *standings; /* by place */
};

static guint hash_places(const void *key)
{
    const ScgMeeting *meeting = key;
    return meeting->places[0] * 2654435761U + meeting->places[1];
}

static gboolean have_same_places(const void *a, const void *b)
{
    const ScgMeeting *one = a, *other = b;
    return one->places[0] == other->places[0] && one->places[1] == other->places[1];
}

/* The tally, whose ids are positive, knows an entrant as its place plus one. */
static void add_to_tally(ScgTally *tally, const ScgMeeting *meeting)
{
    if (meeting->records[0].encounters + meeting->records[1].encounters == 0)
        return;
    for (int side = 0; side < 2; side++)
        scg_tally_add(tally, (int)meeting->places[side] + 1, (int)meeting->places[1 - side] + 1,
                      &meeting->records[side]);
}

static void rank(ScgHistory *history, guint count, ScgTally *tally, const char *rank_by)
{
    scg_tally_solve(tally);
    g_autoptr(GArray) standings = scg_standings_new();
    for (guint place = 0; place < count; place++) {
        ScgStanding standing = scg_tally_standing(tally, (int)place + 1);
        standing.name = g_strdup_printf("%010u", place); /* equals are listed by name */
        g_array_append_val(standings, standing);
    }
    scg_standings_rank(standings, scg_ranking_of_games(rank_by));
    for (guint i = 0; i < count; i++) {
        ScgStanding standing = g_array_index(standings, ScgStanding, i);
        standing.name = NULL;
        history->ranked[i] = (guint)standing.scholar - 1;
        history->standings[history->ranked[i]] = standing;
    }
}

ScgHistory *scg_history_new(GArray *meetings, guint count, const char *rank_by)
{
    ScgHistory *history = g_new(ScgHistory, 1);
    *history = (ScgHistory){.meetings = meetings,
                            .by_places = g_hash_table_new(hash_places, have_same_places),
                            .ranked = g_new(guint, count),
                            .standings = g_new(ScgStanding, count)};
    g_autoptr(ScgTally) tally = scg_tally_new();
    for (guint i = 0; i < meetings->len; i++) {
        g_hash_table_add(history->by_places, &g_array_index(meetings, ScgMeeting, i));
        add_to_tally(tally, &g_array_index(meetings, ScgMeeting, i));
    }
    rank(history, count, tally, rank_by);
    return history;
}

void scg_history_free(ScgHistory *history)
{
    g_hash_table_unref(history->by_places);
    g_array_unref(history->meetings);
    g_free(history->ranked);
    g_free(history->standings);
    g_free(history);
}

static const ScgMeeting *find_meeting(const ScgHistory *history, guint a, guint b)
{
    static const ScgMeeting none;
    const ScgMeeting *meeting =
        g_hash_table_lookup(history->by_places, &(ScgMeeting){.places = {MIN(a, b), MAX(a, b)}});
    return meeting != NULL ? meeting : &none;
}

guint scg_history_meetings(const ScgHistory *history, guint a, guint b)
{
    return find_meeting(history, a, b)->matches;
}

double scg_history_payoff(const ScgHistory *history, guint a, guint b)
{
    return find_meeting(history, a, b)->records[a > b].payoff;
}

guint scg_history_ranked(const ScgHistory *history, guint index)
{
    return history->ranked[index];
}

const ScgStanding *scg_history_standing(const ScgHistory *history, guint scholar)
{
    return &history->standings[scholar];
}
