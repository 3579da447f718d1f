#include "tournament/field.h"

#include "tournament/pairing.h"

void scg_field_free(ScgPlayingField *field)
{
    for (guint place = 0; place < field->count; place++)
        g_free(field->members[place].name);
    g_free(field->members);
    g_free(field);
}

bool scg_field_may_meet(const ScgPlayingField *field, guint a, guint b)
{
    const ScgMember *one = &field->members[a];
    const ScgMember *other = &field->members[b];
    return a != b && one->active && other->active && (one->user == 0 || one->user != other->user);
}

const char *scg_field_obstacle(const ScgPlayingField *field)
{
    guint active = 0;
    guint first = 0;
    for (guint place = 0; place < field->count; place++) {
        if (!field->members[place].active)
            continue;
        if (active++ == 0)
            first = place;
        else if (scg_field_may_meet(field, first, place))
            return NULL;
    }
    return active < 2 ? "fewer than two scholars are left"
                      : "the scholars who are left all belong to one user, and may not meet";
}

static void add_bye(GArray *pairs, const ScgPlayingField *field, guint place)
{
    ScgPair bye = {place, SCG_BYE};
    if (place != SCG_BYE && field->members[place].active)
        g_array_append_val(pairs, bye);
}

GArray *scg_field_keep_allowed(const ScgPlayingField *field, GArray *drawn)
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
