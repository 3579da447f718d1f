/* In a bracket of `size` seats, seed s meets seed size - 1 - s, and the winner takes the better of
 * the two seats. The seeds that nobody has are the last, so the byes go to the first. */
#include "tournament/pairing.h"

static guint fold(guint seat, guint size)
{
    return MIN(seat, size - 1 - seat);
}

GArray *scg_pair_knockout(const bool *alive, guint count, guint round)
{
    guint size = 1U << g_bit_storage(count - 1);
    guint boards = MAX(size >> (round + 1), 1);
    g_autofree ScgPair *seated = g_new(ScgPair, boards);
    for (guint board = 0; board < boards; board++)
        seated[board] = (ScgPair){SCG_BYE, SCG_BYE};
    for (guint seed = 0; seed < count; seed++) {
        if (!alive[seed])
            continue;
        guint board = seed;
        for (guint seats = size; seats > boards; seats /= 2)
            board = fold(board, seats);
        *(seated[board].first == SCG_BYE ? &seated[board].first : &seated[board].second) = seed;
    }
    GArray *pairs = g_array_new(false, false, sizeof(ScgPair));
    for (guint board = 0; board < boards; board++)
        if (seated[board].first != SCG_BYE)
            g_array_append_val(pairs, seated[board]);
    return pairs;
}
