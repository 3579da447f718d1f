#include "tournament/settling.h"

#include "base/random.h"

/* The spare life lets an expert slip once, and each two wins earn another. */
enum { LIVES = 2, WINS_FOR_A_LIFE = 2 };
enum { FIRST_DEFENDERS = 3 };
/* A lab whose code always fails would otherwise have every two seats meet. */
enum { MOST_VOID_GAMES_A_SEAT = 2 };

const char *const SCG_SEAT_STATES[] = {"standing", "waiting", "out", "absent", NULL};
const char *const SCG_VERDICT_KINDS[] = {"proved", "settled", "unsettled", "upheld", NULL};

typedef struct {
    ScgSettlingSeat seat;
    guint64 lot; /* its place in this round's order */
} Seat;

struct ScgSettling {
    ScgSettlingKind kind;
    GPtrArray *seats;
    GHashTable *by_entrant[2]; /* for each side, by whether it is the verifier's */
    GHashTable *voided;        /* of pair_key */
    bool proved, truth;
};

ScgSettling *scg_settling_new(ScgSettlingKind kind)
{
    ScgSettling *settling = g_new(ScgSettling, 1);
    *settling =
        (ScgSettling){.kind = kind,
                      .seats = g_ptr_array_new_with_free_func(g_free),
                      .by_entrant = {g_hash_table_new(NULL, NULL), g_hash_table_new(NULL, NULL)},
                      .voided = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL)};
    return settling;
}

void scg_settling_free(ScgSettling *settling)
{
    g_ptr_array_unref(settling->seats);
    g_hash_table_unref(settling->by_entrant[false]);
    g_hash_table_unref(settling->by_entrant[true]);
    g_hash_table_unref(settling->voided);
    g_free(settling);
}

static Seat *find_seat(const ScgSettling *settling, guint entrant, bool verifier)
{
    return g_hash_table_lookup(settling->by_entrant[verifier], GUINT_TO_POINTER(entrant));
}

void scg_settling_add_seat(ScgSettling *settling, ScgSettlingSeat seat)
{
    Seat *added = g_new(Seat, 1);
    *added = (Seat){.seat = seat};
    g_ptr_array_add(settling->seats, added);
    g_hash_table_insert(settling->by_entrant[seat.verifier], GUINT_TO_POINTER(seat.entrant), added);
}

void scg_settling_enter(ScgSettling *settling, ScgSettlingSeat chosen)
{
    ScgSettlingSeat other = chosen;
    chosen.chosen = true;
    other.chosen = false;
    other.verifier = !chosen.verifier;
    scg_settling_add_seat(settling, chosen);
    if (!chosen.person)
        scg_settling_add_seat(settling, other);
}

guint scg_settling_seat_count(const ScgSettling *settling)
{
    return settling->seats->len;
}

static ScgSettlingSeat *seat_at(const ScgSettling *settling, guint index)
{
    return &((Seat *)settling->seats->pdata[index])->seat;
}

const ScgSettlingSeat *scg_settling_seat_at(const ScgSettling *settling, guint index)
{
    return seat_at(settling, index);
}

/* The first proof stands. Only a model that answers differently each time can give another. */
void scg_settling_prove(ScgSettling *settling, bool truth)
{
    if (!settling->proved)
        settling->truth = truth;
    settling->proved = true;
}

bool scg_settling_is_proved(const ScgSettling *settling, bool *truth)
{
    *truth = settling->truth;
    return settling->proved;
}

/* The multiplier is odd and large, so that keys differ in the low half, which GLib hashes. */
static guint64 pair_key(guint verifier, guint falsifier)
{
    return (guint64)verifier * G_GUINT64_CONSTANT(0x19E3779B1) + falsifier;
}

void scg_settling_step_in(ScgSettling *settling, guint entrant, bool verifier)
{
    ScgSettlingSeat *seat = &find_seat(settling, entrant, verifier)->seat;
    seat->turn = 1;
    if (seat->state == SCG_SEAT_WAITING)
        seat->state = SCG_SEAT_STANDING;
}

/* What the seats add up to. The arrays are by side. */
typedef struct {
    guint standing[2]; /* those who wait included */
    guint out[2];
    guint called[2]; /* standing and not waiting */
    guint chosen;
    guint absent; /* scholars */
    const ScgSettlingSeat *challenger;
} Count;

static bool is_absent(const Seat *seat)
{
    return seat != NULL && seat->seat.state == SCG_SEAT_ABSENT;
}

static Count count_seats(const ScgSettling *settling)
{
    Count count = {0};
    for (guint i = 0; i < settling->seats->len; i++) {
        const ScgSettlingSeat *seat = seat_at(settling, i);
        count.called[seat->verifier] += seat->state == SCG_SEAT_STANDING;
        count.standing[seat->verifier] +=
            seat->state == SCG_SEAT_STANDING || seat->state == SCG_SEAT_WAITING;
        count.out[seat->verifier] += seat->state == SCG_SEAT_OUT;
        count.chosen += seat->chosen;
        count.absent += seat->state == SCG_SEAT_ABSENT &&
                        (seat->verifier || !is_absent(find_seat(settling, seat->entrant, true)));
        if (seat->chosen && settling->kind == SCG_SETTLING_CHALLENGE)
            count.challenger = seat;
    }
    return count;
}

static bool are_other_users(const ScgSettlingSeat *a, const ScgSettlingSeat *b)
{
    return a->entrant != b->entrant && (a->user == 0 || a->user != b->user);
}

static int compare_lots(gconstpointer a, gconstpointer b)
{
    const Seat *first = *(Seat *const *)a, *second = *(Seat *const *)b;
    return (first->lot > second->lot) - (first->lot < second->lot);
}

/* Borrows the seats of one side that `takes_part`, in an order drawn from `seed`. */
static GPtrArray *line_up(const ScgSettling *settling, bool verifier, guint64 seed,
                          bool (*takes_part)(const Seat *))
{
    GPtrArray *line = g_ptr_array_new();
    guint64 side_seed = scg_seed_derive(seed, verifier);
    for (guint i = 0; i < settling->seats->len; i++) {
        Seat *seat = settling->seats->pdata[i];
        if (seat->seat.verifier == verifier && takes_part(seat)) {
            seat->lot = scg_seed_derive(side_seed, seat->seat.entrant);
            g_ptr_array_add(line, seat);
        }
    }
    g_ptr_array_sort(line, compare_lots);
    return line;
}

/* Gives each of `players` one game, against `opponents` in rotation. A person plays only once. */
static void deal(const ScgSettling *settling, const GPtrArray *players, GPtrArray *opponents,
                 bool to_test, GArray *pairs)
{
    guint next = 0;
    for (guint i = 0; i < players->len; i++) {
        const ScgSettlingSeat *player = &((const Seat *)players->pdata[i])->seat;
        for (guint tried = 0; tried < opponents->len; tried++) {
            guint at = (next + tried) % opponents->len;
            const ScgSettlingSeat *opponent = &((const Seat *)opponents->pdata[at])->seat;
            ScgPair pair = player->verifier ? (ScgPair){player->entrant, opponent->entrant}
                                            : (ScgPair){opponent->entrant, player->entrant};
            guint64 key = pair_key(pair.first, pair.second);
            if (g_hash_table_contains(settling->voided, &key) ||
                (to_test && !are_other_users(player, opponent)))
                continue;
            g_array_append_val(pairs, pair);
            next = opponent->person ? at : at + 1;
            if (opponent->person)
                g_ptr_array_remove_index(opponents, at);
            break;
        }
    }
}

static bool stands(const Seat *seat)
{
    return seat->seat.state == SCG_SEAT_STANDING;
}

static bool is_untested(const Seat *seat)
{
    return stands(seat) && seat->seat.chosen && !seat->seat.tested;
}

/* An avatar that is out can still be met, but a person who is out has done. */
static bool can_test(const Seat *seat)
{
    return stands(seat) ||
           (seat->seat.state == SCG_SEAT_OUT && !seat->seat.person && !seat->seat.gone);
}

/* Calls defenders in their turn: three at first, and all the rest once those are out. */
static void call_defenders(ScgSettling *settling)
{
    Count count = count_seats(settling);
    bool side = !count.challenger->verifier;
    bool all = count.called[side] == 0 && count.out[side] >= FIRST_DEFENDERS;
    guint in_play = count.called[side] + count.out[side];
    for (; all || in_play < FIRST_DEFENDERS; in_play++) {
        ScgSettlingSeat *next = NULL;
        for (guint i = 0; i < settling->seats->len; i++) {
            ScgSettlingSeat *seat = seat_at(settling, i);
            if (seat->state != SCG_SEAT_WAITING || seat->turn == 0)
                continue;
            if (all)
                seat->state = SCG_SEAT_STANDING;
            else if (next == NULL || seat->turn < next->turn)
                next = seat;
        }
        if (next == NULL)
            return;
        next->state = SCG_SEAT_STANDING;
    }
}

static bool challenger_stands(const Count *count)
{
    return count->challenger != NULL && count->challenger->state == SCG_SEAT_STANDING;
}

GArray *scg_settling_pair(ScgSettling *settling, guint64 seed, guint round)
{
    GArray *pairs = g_array_new(false, false, sizeof(ScgPair));
    Count count = count_seats(settling);
    if (count.chosen == 0 ||
        g_hash_table_size(settling->voided) > MOST_VOID_GAMES_A_SEAT * settling->seats->len)
        return pairs;
    /* A challenge keeps one order, so that a person meets the same defender until one is out. */
    if (settling->kind != SCG_SETTLING_CHALLENGE)
        seed = scg_seed_derive(seed, round);
    if (!settling->proved && count.standing[true] > 0 && count.standing[false] > 0) {
        if (challenger_stands(&count))
            call_defenders(settling);
        g_autoptr(GPtrArray) verifiers = line_up(settling, true, seed, stands);
        g_autoptr(GPtrArray) falsifiers = line_up(settling, false, seed, stands);
        bool more_verify = verifiers->len >= falsifiers->len;
        deal(settling, more_verify ? verifiers : falsifiers, more_verify ? falsifiers : verifiers,
             false, pairs);
    } else if (settling->kind == SCG_SETTLING_RANKED) {
        ScgVerdict verdict = scg_settling_verdict(settling);
        if (verdict.kind == SCG_VERDICT_UNSETTLED)
            return pairs;
        g_autoptr(GPtrArray) untested = line_up(settling, verdict.truth, seed, is_untested);
        g_autoptr(GPtrArray) testers = line_up(settling, !verdict.truth, seed, can_test);
        deal(settling, untested, testers, true, pairs);
    }
    return pairs;
}

void scg_settling_leave(ScgSettling *settling, guint entrant)
{
    for (int verifier = false; verifier <= true; verifier++) {
        Seat *seat = find_seat(settling, entrant, verifier);
        if (seat != NULL)
            seat->seat.gone = true;
    }
}

ScgSettlingEnding scg_settling_ending(const char *ended, bool proof)
{
    if (g_str_equal(ended, "void"))
        return SCG_SETTLING_VOID;
    if (g_str_equal(ended, "forfeit"))
        return SCG_SETTLING_FORFEIT;
    return proof ? SCG_SETTLING_PROOF : SCG_SETTLING_WON;
}

bool scg_settling_record(ScgSettling *settling, const ScgSettlingGame *game)
{
    Seat *verifier = find_seat(settling, game->verifier, true);
    Seat *falsifier = find_seat(settling, game->falsifier, false);
    if (verifier == NULL || falsifier == NULL)
        return false;
    ScgSettlingSeat *winner = game->verifier_won ? &verifier->seat : &falsifier->seat;
    ScgSettlingSeat *loser = game->verifier_won ? &falsifier->seat : &verifier->seat;
    if (game->ended == SCG_SETTLING_VOID) {
        guint64 key = pair_key(game->verifier, game->falsifier);
        g_hash_table_add(settling->voided, g_memdup2(&key, sizeof key));
        return true;
    }
    if (game->ended == SCG_SETTLING_FORFEIT) {
        scg_settling_leave(settling, loser->entrant);
        return true;
    }
    if (game->ended == SCG_SETTLING_PROOF)
        scg_settling_prove(settling, game->verifier_won);
    /* The record of a seat that is out stays as it was when it fell. */
    if (winner->state == SCG_SEAT_STANDING) {
        winner->wins++;
        winner->tested |= are_other_users(winner, loser);
    }
    if (loser->state == SCG_SEAT_STANDING) {
        loser->losses++;
        loser->lost_to = winner->entrant;
    }
    return true;
}

void scg_settling_end_round(ScgSettling *settling, guint round)
{
    for (guint i = 0; i < settling->seats->len; i++) {
        ScgSettlingSeat *seat = seat_at(settling, i);
        bool spent = seat->losses >= LIVES + seat->wins / WINS_FOR_A_LIFE;
        if (seat->state == SCG_SEAT_OUT || seat->state == SCG_SEAT_ABSENT || !(spent || seat->gone))
            continue;
        seat->state = spent ? SCG_SEAT_OUT : SCG_SEAT_ABSENT;
        seat->left_in = round;
    }
}

static const char *why_upheld(const Count *count)
{
    const ScgSettlingSeat *challenger = count->challenger;
    if (challenger == NULL || challenger->state == SCG_SEAT_ABSENT)
        return "the challenger did not play";
    if (challenger->state == SCG_SEAT_OUT)
        return "the challenger is out";
    if (count->called[!challenger->verifier] > 0)
        return "a game against a defender was void";
    return count->standing[!challenger->verifier] > 0
               ? "a private avatar still stands, which only the lab's owner can have play"
               : NULL;
}

static const char *why_unsettled(const Count *count)
{
    if (count->chosen < SCG_SETTLING_QUORUM)
        return "fewer than three scholars answered";
    if (count->standing[true] > 0 && count->standing[false] > 0)
        return "void games have left no pair to play";
    return count->standing[true] + count->standing[false] == 0 ? "no seat is left on either side"
                                                               : NULL;
}

ScgVerdict scg_settling_verdict(const ScgSettling *settling)
{
    Count count = count_seats(settling);
    ScgVerdict verdict = {SCG_VERDICT_PROVED, settling->truth, NULL, count.chosen, count.absent};
    bool challenge = settling->kind == SCG_SETTLING_CHALLENGE;
    for (guint i = 0; challenge && i < settling->seats->len; i++)
        verdict.scholars +=
            !seat_at(settling, i)->chosen && seat_at(settling, i)->state != SCG_SEAT_WAITING;
    if (settling->proved)
        return verdict;
    verdict.reason = challenge ? why_upheld(&count) : why_unsettled(&count);
    verdict.truth = verdict.reason == NULL && count.standing[true] > 0;
    verdict.kind = verdict.reason == NULL ? SCG_VERDICT_SETTLED
                   : challenge            ? SCG_VERDICT_UPHELD
                                          : SCG_VERDICT_UNSETTLED;
    return verdict;
}

bool scg_settling_disputes(const ScgSettling *settling)
{
    Count count = count_seats(settling);
    if (!challenger_stands(&count))
        return false;
    for (guint i = 0; i < settling->seats->len; i++) {
        const ScgSettlingSeat *seat = seat_at(settling, i);
        if (seat->state == SCG_SEAT_STANDING && !seat->chosen && seat->turn <= FIRST_DEFENDERS)
            return false;
    }
    return count.out[!count.challenger->verifier] >= FIRST_DEFENDERS;
}

bool scg_settling_seat_passes(const ScgSettlingSeat *seat, bool truth)
{
    return seat->chosen && seat->verifier == truth && seat->tested &&
           seat->state == SCG_SEAT_STANDING;
}
