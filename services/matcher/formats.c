#include "matcher/formats.h"

#include <math.h>

/* Payoffs are sums of margins, so two that should be equal can differ by rounding. */
#define LEAST_LEAD 1e-9

static guint count_meetings(guint a, guint b, const void *data)
{
    const ScgDraw *draw = data;
    return scg_field_may_meet(draw->field, a, b) ? scg_history_meetings(draw->history, a, b)
                                                 : SCG_NEVER_MEET;
}

static GArray *pair_swiss(const ScgDraw *draw)
{
    const ScgField *field = draw->field;
    g_autofree guint *standings = g_new(guint, field->count);
    g_autofree guint *byes = g_new(guint, field->count);
    guint active = 0;
    for (guint i = 0; i < field->count; i++) {
        guint place = scg_history_ranked(draw->history, i);
        byes[place] = field->members[place].byes;
        if (field->members[place].active)
            standings[active++] = place;
    }
    return scg_pair_swiss(&(ScgSwissField){active, standings, byes, count_meetings, draw});
}

static void add_bye(GArray *pairs, const ScgField *field, guint place)
{
    ScgPair bye = {place, SCG_BYE};
    if (place != SCG_BYE && field->members[place].active)
        g_array_append_val(pairs, bye);
}

/* Takes `drawn`, and turns each pair that may not meet into byes for those who are active. */
static GArray *keep_allowed(GArray *drawn, const ScgField *field)
{
    GArray *pairs = g_array_new(false, false, sizeof(ScgPair));
    for (guint i = 0; i < drawn->len; i++) {
        ScgPair pair = g_array_index(drawn, ScgPair, i);
        if (pair.second != SCG_BYE && scg_field_may_meet(field, pair.first, pair.second)) {
            g_array_append_val(pairs, pair);
        } else {
            add_bye(pairs, field, pair.first);
            add_bye(pairs, field, pair.second);
        }
    }
    g_array_unref(drawn);
    return pairs;
}

/* A latecomer owes each opponent one match for every cycle that is left, so all are held to the
 * same count and the tournament runs on until they have it. */
static bool have_yet_to_meet(guint a, guint b, const void *data)
{
    const ScgDraw *draw = data;
    return count_meetings(a, b, draw) < draw->tournament->plan->cycles;
}

static GArray *pair_with_latecomers(const ScgDraw *draw)
{
    guint count = draw->field->count;
    g_autofree guint *places = g_new(guint, count);
    for (guint i = 0; i < count; i++)
        places[i] = count - 1 - i; /* they have the most to catch up on */
    return scg_pair_most(places, count, have_yet_to_meet, draw);
}

static GArray *pair_bracket(const ScgField *field, guint round)
{
    g_autofree bool *alive = g_new(bool, field->count);
    for (guint place = 0; place < field->count; place++)
        alive[place] = !field->members[place].beaten;
    return scg_pair_knockout(alive, field->count, round - 1);
}

static GArray *pair_gauntlet(const ScgField *field)
{
    guint host = 0;
    while (host < field->count && !field->members[host].host)
        host++;
    GArray *pairs = g_array_new(false, false, sizeof(ScgPair));
    for (guint place = 0; place < field->count && host < field->count; place++) {
        ScgPair pair = {place, host};
        if (scg_field_may_meet(field, place, host))
            g_array_append_val(pairs, pair);
    }
    return pairs;
}

void scg_format_pair(ScgDraw *draw, bool latecomers)
{
    const ScgField *field = draw->field;
    switch (draw->tournament->plan->format) {
    case SCG_FORMAT_ROUND_ROBIN:
        draw->pairs =
            latecomers ? pair_with_latecomers(draw)
                       : keep_allowed(scg_pair_round_robin(field->count, draw->round - 1), field);
        break;
    case SCG_FORMAT_KNOCKOUT:
        draw->pairs = keep_allowed(pair_bracket(field, draw->round), field);
        break;
    case SCG_FORMAT_GAUNTLET:
        draw->pairs = pair_gauntlet(field);
        break;
    default:
        draw->pairs = pair_swiss(draw);
        break;
    }
}

/* `pair.first` is the higher seed. */
static guint loser_of(const ScgDraw *draw, ScgPair pair)
{
    const ScgMember *members = draw->field->members;
    if (members[pair.first].active != members[pair.second].active)
        return members[pair.first].active ? pair.second : pair.first;
    double lead = scg_history_payoff(draw->history, pair.first, pair.second) -
                  scg_history_payoff(draw->history, pair.second, pair.first);
    if (fabs(lead) > LEAST_LEAD)
        return lead > 0 ? pair.second : pair.first;
    return scg_history_standing(draw->history, pair.first)->record.faults >
                   scg_history_standing(draw->history, pair.second)->record.faults
               ? pair.first
               : pair.second;
}

bool scg_format_knock_out(ScgDraw *draw, GError **error)
{
    g_autoptr(GArray) played = pair_bracket(draw->field, draw->round - 1);
    g_autoptr(GString) losers = g_string_new(NULL);
    for (guint i = 0; i < played->len; i++) {
        ScgPair pair = g_array_index(played, ScgPair, i);
        if (pair.second == SCG_BYE)
            continue;
        ScgMember *loser = &draw->field->members[loser_of(draw, pair)];
        loser->beaten = true;
        loser->active = false;
        scg_array_add_int(losers, loser->scholar_id);
    }
    return scg_db_run(
        draw->db,
        "UPDATE entrant SET beaten_in = $2 "
        "WHERE tournament_id = $1 AND scholar_id = ANY ($3::int[])",
        SCG_ARGS(SCG_INT(draw->tournament->id), SCG_INT(draw->round - 1), scg_array_text(losers)),
        error);
}
