#include "tournament/schedule.h"

static guint64 rounds(const ScgSchedule *plan, guint entrants)
{
    return (guint64)scg_rounds_per_cycle(entrants) * plan->cycles;
}

/* A latecomer owes each opponent one match for every cycle that is left, so all are held to the
 * same count and the tournament runs on until they have it. */
static bool have_yet_to_meet(guint a, guint b, const void *data)
{
    const ScgRound *round = data;
    return scg_field_may_meet(round->field, a, b) &&
           scg_history_meetings(round->history, a, b) < round->plan->cycles;
}

static GArray *pair(const ScgRound *round)
{
    guint count = round->field->count;
    if (!round->latecomers)
        return scg_field_keep_allowed(round->field, scg_pair_round_robin(count, round->number - 1));
    g_autofree guint *places = g_new(guint, count);
    for (guint i = 0; i < count; i++)
        places[i] = count - 1 - i; /* they have the most to catch up on */
    return scg_pair_most(places, count, have_yet_to_meet, round);
}

const ScgFormat scg_format_round_robin = {
    .name = "round-robin",
    .title = "Round robin",
    .summary = "Everyone meets everyone.",
    .options = SCG_OPTION_CYCLES | SCG_MATCH_OPTIONS,
    .rounds = rounds,
    .pair = pair,
    .has_empty_rounds = true,
    .catches_up = true,
};
