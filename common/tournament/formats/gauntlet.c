#include "tournament/schedule.h"

static const char *refuses(const ScgClaimSource *claims)
{
    return scg_claims_go_by_pair(claims) ? "a gauntlet puts the same claims to everybody; pose a "
                                           "list, or give parameters"
                                         : NULL;
}

static guint64 rounds(const ScgSchedule *plan G_GNUC_UNUSED, guint entrants G_GNUC_UNUSED)
{
    return 1;
}

static GArray *pair(const ScgRound *round)
{
    const ScgPlayingField *field = round->field;
    guint host = 0;
    while (host < field->count && !field->members[host].host)
        host++;
    GArray *pairs = g_array_new(false, false, sizeof(ScgPair));
    for (ScgPair met = {0, host}; met.first < field->count && host < field->count; met.first++)
        if (scg_field_may_meet(field, met.first, host))
            g_array_append_val(pairs, met);
    return pairs;
}

const ScgFormat scg_format_gauntlet = {
    .name = "gauntlet",
    .title = "Gauntlet",
    .summary = "Everyone meets your avatar on the same claims. For grades.",
    .options = SCG_OPTION_AGAINST | SCG_MATCH_OPTIONS,
    .refuses = refuses,
    .rounds = rounds,
    .pair = pair,
    .when_none = "the avatar to be met is withdrawn or suspended",
};
