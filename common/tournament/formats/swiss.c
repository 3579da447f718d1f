#include "tournament/schedule.h"

static guint count_meetings(guint a, guint b, const void *data)
{
    const ScgRound *round = data;
    return scg_field_may_meet(round->field, a, b) ? scg_history_meetings(round->history, a, b)
                                                  : SCG_NEVER_MEET;
}

static GArray *pair(const ScgRound *round)
{
    const ScgPlayingField *field = round->field;
    g_autofree guint *standings = g_new(guint, field->count);
    g_autofree guint *byes = g_new(guint, field->count);
    guint active = 0;
    for (guint i = 0; i < field->count; i++) {
        guint place = scg_history_ranked(round->history, i);
        byes[place] = field->members[place].byes;
        if (field->members[place].active)
            standings[active++] = place;
    }
    return scg_pair_swiss(&(ScgSwissField){active, standings, byes, count_meetings, round});
}

const ScgFormat scg_format_swiss = {
    .name = "swiss",
    .title = "Swiss",
    .summary = "Each round pairs those who are near in the standings.",
    .options = SCG_OPTION_ROUNDS | SCG_MATCH_OPTIONS,
    .rounds = scg_schedule_chosen_rounds,
    .pair = pair,
    .needs_history = true,
    .warns_of_rematches = true,
};
