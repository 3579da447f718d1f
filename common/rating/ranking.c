#include "rating/ranking.h"

#include <math.h>

const char *const scg_rank_by_words[] = {[SCG_RANK_BY_STRENGTH] = "strength",
                                         [SCG_RANK_BY_FAULTS] = "faults",
                                         [SCG_RANK_BY_PAYOFF] = "payoff",
                                         NULL};

/* Strengths are good to 1e-9 each, and sums of payoffs carry rounding. Equal shares of faults
 * divide to the same double. */
static const double TIE_TOLERANCE[] = {
    [SCG_RANK_BY_STRENGTH] = 2e-9, [SCG_RANK_BY_FAULTS] = 0, [SCG_RANK_BY_PAYOFF] = 1e-6};

static void clear_standing(gpointer standing)
{
    g_free(((ScgStanding *)standing)->name);
}

GArray *scg_standings_new(void)
{
    GArray *standings = g_array_new(false, false, sizeof(ScgStanding));
    g_array_set_clear_func(standings, clear_standing);
    return standings;
}

ScgRankBy scg_rank_by_parse(const char *word)
{
    for (size_t by = 0; scg_rank_by_words[by] != NULL; by++)
        if (g_strcmp0(word, scg_rank_by_words[by]) == 0)
            return (ScgRankBy)by;
    return SCG_RANK_BY_STRENGTH;
}

static bool is_provisional(const ScgStanding *standing)
{
    return standing->record.encounters < SCG_ESTABLISHED_ENCOUNTERS;
}

/* More is better. */
static double merit(const ScgStanding *standing, ScgRankBy by)
{
    const ScgRecord *record = &standing->record;
    if (by == SCG_RANK_BY_STRENGTH)
        return standing->strength;
    if (by == SCG_RANK_BY_PAYOFF)
        return record->payoff;
    /* Not playing is no way to stay faultless. */
    return record->encounters == 0 ? -2 : -(double)record->faults / (double)record->encounters;
}

static int compare_merit(gconstpointer a, gconstpointer b, gpointer by)
{
    if (is_provisional(a) != is_provisional(b))
        return is_provisional(a) ? 1 : -1;
    double first = merit(a, *(ScgRankBy *)by), second = merit(b, *(ScgRankBy *)by);
    return (first < second) - (first > second);
}

static int compare_rank_and_name(gconstpointer a, gconstpointer b)
{
    const ScgStanding *first = a, *second = b;
    if (first->rank != second->rank)
        return first->rank < second->rank ? -1 : 1;
    return g_strcmp0(first->name, second->name);
}

void scg_standings_rank(GArray *standings, ScgRankBy by)
{
    g_array_sort_with_data(standings, compare_merit, &by);
    /* Ties are measured from the first of them, so that near neighbours do not chain. */
    guint first_tied = 0;
    for (guint i = 0; i < standings->len; i++) {
        ScgStanding *standing = &g_array_index(standings, ScgStanding, i);
        const ScgStanding *leader = &g_array_index(standings, ScgStanding, first_tied);
        if (is_provisional(leader) != is_provisional(standing) ||
            fabs(merit(leader, by) - merit(standing, by)) > TIE_TOLERANCE[by])
            first_tied = i;
        standing->rank = first_tied + 1;
    }
    g_array_sort(standings, compare_rank_and_name);
}

/* Numbers circles in the order in which they are asked for. */
static json_t *group_json(GHashTable *groups, int circle)
{
    if (circle == 0)
        return json_null();
    gpointer key = GINT_TO_POINTER(circle);
    if (!g_hash_table_contains(groups, key))
        g_hash_table_insert(groups, key, GUINT_TO_POINTER(g_hash_table_size(groups) + 1));
    return json_integer(GPOINTER_TO_UINT(g_hash_table_lookup(groups, key)));
}

json_t *scg_leaderboard_json(const GArray *standings, ScgRankBy by)
{
    g_autoptr(GHashTable) groups = g_hash_table_new(NULL, NULL);
    json_t *scholars = json_array();
    for (guint i = 0; i < standings->len; i++) {
        const ScgStanding *standing = &g_array_index(standings, ScgStanding, i);
        const ScgRecord *record = &standing->record;
        json_array_append_new(
            scholars,
            json_pack("{ss sI sf sf sI sI sI sI sb so}", "name", standing->name, "rank",
                      (json_int_t)standing->rank, "strength", standing->strength, "payoff",
                      record->payoff, "faults", (json_int_t)record->faults, "encounters",
                      (json_int_t)record->encounters, "passed",
                      (json_int_t)(record->encounters - record->faults), "forfeits",
                      (json_int_t)record->forfeits, "provisional", is_provisional(standing),
                      "group", group_json(groups, standing->circle)));
    }
    return json_pack("{ss sI so}", "rank_by", scg_rank_by_words[by], "groups",
                     (json_int_t)g_hash_table_size(groups), "scholars", scholars);
}
