/* The circle method: one seat stays, and the others turn by one each round. */
#include "tournament/pairing.h"

guint scg_rounds_per_cycle(guint count)
{
    return count % 2 == 0 ? count - 1 : count;
}

GArray *scg_pair_round_robin(guint count, guint round)
{
    guint circle = scg_rounds_per_cycle(count);
    guint turn = round % circle;
    bool swapped = round / circle % 2 == 1;
    GArray *pairs = g_array_sized_new(false, false, sizeof(ScgPair), count / 2 + 1);
    for (guint step = 1; step <= circle / 2; step++) {
        guint ahead = (turn + step) % circle;
        guint behind = (turn + circle - step) % circle;
        ScgPair pair = swapped ? (ScgPair){behind, ahead} : (ScgPair){ahead, behind};
        g_array_append_val(pairs, pair);
    }
    ScgPair last = {turn, SCG_BYE};
    if (circle < count)
        last = swapped == (turn % 2 == 0) ? (ScgPair){circle, turn} : (ScgPair){turn, circle};
    g_array_append_val(pairs, last);
    return pairs;
}
