#include "tournament/matching.h"
#include "tournament/pairing.h"

typedef struct {
    const guint *scholars;
    ScgMayPair may_pair;
    const void *data;
} Row;

static bool may_pair_at(guint a, guint b, const void *data)
{
    const Row *row = data;
    return row->may_pair(row->scholars[a], row->scholars[b], row->data);
}

GArray *scg_pair_most(const guint *scholars, guint count, ScgMayPair may_pair, const void *data)
{
    g_autofree guint *mate = g_new(guint, count + 1);
    for (guint i = 0; i < count; i++)
        mate[i] = SCG_UNMATCHED;
    scg_matching_grow(mate, count, may_pair_at, &(Row){scholars, may_pair, data});
    GArray *pairs = g_array_new(false, false, sizeof(ScgPair));
    for (guint i = 0; i < count; i++) {
        if (mate[i] == SCG_UNMATCHED || mate[i] < i)
            continue;
        ScgPair pair = {scholars[i], scholars[mate[i]]};
        g_array_append_val(pairs, pair);
    }
    return pairs;
}
