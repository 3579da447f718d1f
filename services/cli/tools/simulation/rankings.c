#include "cli/tools/simulation/rankings.h"

#include "rating/strength.h"

#include <math.h>

enum { MAX_SWEEPS = 10000 };
static const double CONVERGED = 1e-10;

static GArray *list_meetings(const ScgContest *contest)
{
    GArray *meetings = g_array_new(false, false, sizeof(ScgPairScores));
    for (guint a = 0; a < contest->crowd->count; a++) {
        for (guint b = 0; b < a; b++) {
            const ScgRivalry *rivalry = scg_contest_rivalry(contest, a, b);
            ScgPairScores meeting = {.first = a,
                                     .second = b,
                                     .first_scored = rivalry->record.payoff,
                                     .second_scored =
                                         scg_contest_rivalry(contest, b, a)->record.payoff};
            if (rivalry->matches > 0)
                g_array_append_val(meetings, meeting);
        }
    }
    return meetings;
}

/* The likeliest odds, by Newman's iteration. Like strength, it gives everyone one imaginary drawn
 * game, here against odds of 1: without that an unbeaten scholar has no finite odds. */
static void fit_bradley_terry(const ScgContest *contest, double *strengths)
{
    guint count = contest->crowd->count;
    g_autoptr(GArray) meetings = list_meetings(contest);
    g_autofree double *odds = g_new(double, count);
    g_autofree double *won = g_new(double, count);
    g_autofree double *lost = g_new(double, count);
    for (guint i = 0; i < count; i++)
        odds[i] = 1;
    double moved = 1;
    for (int sweep = 0; sweep < MAX_SWEEPS && moved > CONVERGED; sweep++) {
        for (guint i = 0; i < count; i++)
            won[i] = lost[i] = 0.5 / (odds[i] + 1);
        for (guint k = 0; k < meetings->len; k++) {
            const ScgPairScores *meeting = &g_array_index(meetings, ScgPairScores, k);
            guint a = meeting->first, b = meeting->second;
            double both = odds[a] + odds[b];
            won[a] += meeting->first_scored * odds[b] / both;
            lost[b] += meeting->first_scored / both;
            won[b] += meeting->second_scored * odds[a] / both;
            lost[a] += meeting->second_scored / both;
        }
        moved = 0;
        for (guint i = 0; i < count; i++) {
            /* Half a step, or two who only met each other would swing for ever. */
            double factor = sqrt(won[i] / lost[i] / odds[i]);
            odds[i] *= factor;
            moved = fmax(moved, fabs(factor - 1));
        }
    }
    for (guint i = 0; i < count; i++)
        strengths[i] = log(odds[i]);
}

static void solve_printed(const ScgContest *contest, double *strengths)
{
    int count = (int)contest->crowd->count;
    g_autoptr(ScgTally) tally = scg_tally_new();
    for (int a = 0; a < count; a++) {
        for (int b = 0; b < count; b++) {
            const ScgRivalry *rivalry = scg_contest_rivalry(contest, (guint)a, (guint)b);
            if (rivalry->matches > 0)
                scg_tally_add(tally, a + 1, b + 1, &rivalry->record);
        }
    }
    scg_tally_solve_printed(tally);
    for (int a = 0; a < count; a++)
        strengths[a] = scg_tally_standing(tally, a + 1).strength;
}

/* Other ways to find strengths. */
static const struct {
    const char *name;
    void (*solve)(const ScgContest *contest, double *strengths);
} COMPARISONS[] = {{"printed", solve_printed}, {"bradley_terry", fit_bradley_terry}};

const char **scg_design_methods(const ScgDesign *design)
{
    const ScgRanking *own = SCG_RANKINGS[design->rank_by];
    GPtrArray *names = g_ptr_array_new();
    for (const ScgRanking *const *each = SCG_RANKINGS; *each != NULL; each++)
        if ((*each)->reads_verdicts == own->reads_verdicts)
            g_ptr_array_insert(names, *each == own ? 0 : -1, (gpointer)(*each)->name);
    for (size_t i = 0; i < G_N_ELEMENTS(COMPARISONS) && !own->reads_verdicts; i++)
        g_ptr_array_add(names, (gpointer)COMPARISONS[i].name);
    g_ptr_array_add(names, NULL);
    return (const char **)g_ptr_array_free(names, false);
}

guint *scg_contest_ranks(const ScgContest *contest, const char *method)
{
    guint count = contest->crowd->count;
    g_autofree double *strengths = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(COMPARISONS) && strengths == NULL; i++) {
        if (g_str_equal(method, COMPARISONS[i].name)) {
            strengths = g_new(double, count);
            COMPARISONS[i].solve(contest, strengths);
        }
    }
    g_autoptr(GArray) standings = scg_contest_standings(
        contest, scg_ranking_find(strengths != NULL ? "strength" : method), strengths);
    guint *ranks = g_new0(guint, count);
    for (guint i = 0; i < count; i++) {
        const ScgStanding *standing = &g_array_index(standings, ScgStanding, i);
        ranks[standing->scholar - 1] = standing->rank;
    }
    return ranks;
}
