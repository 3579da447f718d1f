#include "tournament/schedule.h"

#include <math.h>

/* Payoffs are sums of margins, so two that should be equal can differ by rounding. */
#define LEAST_LEAD 1e-9

static guint64 rounds(const ScgSchedule *plan G_GNUC_UNUSED, guint entrants)
{
    return g_bit_storage(entrants - 1);
}

static GArray *pair_bracket(const ScgPlayingField *field, guint round)
{
    g_autofree bool *alive = g_new(bool, field->count);
    for (guint place = 0; place < field->count; place++)
        alive[place] = !field->members[place].beaten;
    return scg_pair_knockout(alive, field->count, round - 1);
}

static GArray *pair(const ScgRound *round)
{
    return scg_field_keep_allowed(round->field, pair_bracket(round->field, round->number));
}

/* `met.first` is the higher seed. */
static guint loser_of(const ScgRound *round, ScgPair met)
{
    const ScgMember *members = round->field->members;
    if (members[met.first].active != members[met.second].active)
        return members[met.first].active ? met.second : met.first;
    double lead = scg_history_payoff(round->history, met.first, met.second) -
                  scg_history_payoff(round->history, met.second, met.first);
    if (fabs(lead) > LEAST_LEAD)
        return lead > 0 ? met.second : met.first;
    return scg_history_standing(round->history, met.first)->record.faults >
                   scg_history_standing(round->history, met.second)->record.faults
               ? met.first
               : met.second;
}

static void eliminate(const ScgRound *round)
{
    g_autoptr(GArray) played = pair_bracket(round->field, round->number - 1);
    for (guint i = 0; i < played->len; i++) {
        ScgPair met = g_array_index(played, ScgPair, i);
        if (met.second == SCG_BYE)
            continue;
        ScgMember *loser = &round->field->members[loser_of(round, met)];
        loser->beaten = true;
        loser->active = false;
    }
}

const ScgFormat scg_format_knockout = {
    .name = "knockout",
    .title = "Knockout",
    .summary = "A bracket, seeded by strength.",
    .options = SCG_MATCH_OPTIONS,
    .rounds = rounds,
    .pair = pair,
    .eliminate = eliminate,
    .needs_history = true,
    .has_empty_rounds = true,
};
