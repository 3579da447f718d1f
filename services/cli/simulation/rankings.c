#include "cli/simulation/rankings.h"

#include "rating/strength.h"

#include <math.h>

enum { MAX_SWEEPS = 10000 };
static const double SETTLED = 1e-10;

const char *const scg_method_names[SCG_METHODS] = {"strength", "faults", "payoff", "printed",
                                                   "bradley_terry"};

static GArray *list_meetings(const ScgContest *contest)
{
    GArray *meetings = g_array_new(false, false, sizeof(ScgMeeting));
    for (guint a = 0; a < contest->crowd->count; a++) {
        for (guint b = 0; b < a; b++) {
            const ScgRivalry *rivalry = scg_contest_rivalry(contest, a, b);
            ScgMeeting meeting = {a, b, rivalry->record.payoff,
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
    for (int sweep = 0; sweep < MAX_SWEEPS && moved > SETTLED; sweep++) {
        for (guint i = 0; i < count; i++)
            won[i] = lost[i] = 0.5 / (odds[i] + 1);
        for (guint k = 0; k < meetings->len; k++) {
            const ScgMeeting *meeting = &g_array_index(meetings, ScgMeeting, k);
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

guint *scg_contest_ranks(const ScgContest *contest, ScgMethod method)
{
    guint count = contest->crowd->count;
    g_autofree double *strengths = NULL;
    if (method == SCG_METHOD_PRINTED || method == SCG_METHOD_BRADLEY_TERRY) {
        strengths = g_new(double, count);
        (method == SCG_METHOD_PRINTED ? solve_printed : fit_bradley_terry)(contest, strengths);
    }
    g_autoptr(GArray) standings =
        scg_contest_standings(contest, scg_rank_by_parse(scg_method_names[method]), strengths);
    guint *ranks = g_new0(guint, count);
    for (guint i = 0; i < count; i++) {
        const ScgStanding *standing = &g_array_index(standings, ScgStanding, i);
        ranks[standing->scholar - 1] = standing->rank;
    }
    return ranks;
}
