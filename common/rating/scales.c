#include "rating/scales.h"

#include "rating/ranking.h"

#include <math.h>

static const double LEAST_STRENGTH = 0.01;
static const double FORCED_SHARE = 0.1;
/* Nine equal pieces against one are believed, however their sum rounds. */
static const double BELIEVED = 0.9 - 1e-12;
/* Who is this near the highest strength can vouch, however the difference rounds. */
static const double STRONG_WITHIN = 0.1 + 1e-9;
/* What a claim costs before it has evidence, with its key and its place in the table. */
enum { CLAIM_BYTES = 320 };

/* All that one scholar has won against another while holding its present position. */
typedef struct {
    guint32 winner, loser; /* indexes of strengths */
    gint64 holds_since;
    guint32 over_unforced;
    guint32 over_forced : 31;
    guint32 verdict : 1;
} Wins;

typedef struct {
    GArray *wins;   /* sorted by winner, then loser */
    GArray *beaten; /* sorted; a guint32 from side_key for each side on which a scholar has lost */
    gint64 games;
    gint64 first_proof[2], last_proof[2]; /* by verdict */
} Claim;

typedef struct {
    double strength;
    bool rated; /* it has been given one */
} Scholar;

struct ScgScales {
    GHashTable *claims;
    GHashTable *scholars; /* id to index of strength, plus one */
    GArray *strengths;    /* of Scholar */
    double highest;       /* among those who are rated */
    size_t wins, beaten;  /* in all claims */
};

ScgBeliefRule scg_belief_rule_named(const char *word)
{
    if (g_strcmp0(word, "paper") == 0)
        return SCG_BELIEF_PAPER;
    return g_strcmp0(word, "proofs") == 0 ? SCG_BELIEF_PROOFS : SCG_BELIEF_WEIGHTED;
}

static void claim_free(gpointer claim)
{
    g_array_unref(((Claim *)claim)->wins);
    g_array_unref(((Claim *)claim)->beaten);
    g_free(claim);
}

ScgScales *scg_scales_new(void)
{
    ScgScales *scales = g_new0(ScgScales, 1);
    scales->claims = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, claim_free);
    scales->scholars = g_hash_table_new(NULL, NULL);
    scales->strengths = g_array_new(false, false, sizeof(Scholar));
    return scales;
}

void scg_scales_free(ScgScales *scales)
{
    if (scales == NULL)
        return;
    g_hash_table_unref(scales->claims);
    g_hash_table_unref(scales->scholars);
    g_array_unref(scales->strengths);
    g_free(scales);
}

static guint32 index_of(ScgScales *scales, int scholar)
{
    gpointer key = GINT_TO_POINTER(scholar);
    guint place = GPOINTER_TO_UINT(g_hash_table_lookup(scales->scholars, key));
    if (place == 0) {
        Scholar unrated = {SCG_UNPLAYED_STRENGTH, false};
        place = g_array_append_val(scales->strengths, unrated)->len;
        g_hash_table_insert(scales->scholars, key, GUINT_TO_POINTER(place));
    }
    return place - 1;
}

static Scholar *scholar_at(const ScgScales *scales, guint32 index)
{
    return &g_array_index(scales->strengths, Scholar, index);
}

void scg_scales_set_strength(ScgScales *scales, int scholar, double strength)
{
    Scholar *changed = scholar_at(scales, index_of(scales, scholar));
    double highest_before = scales->highest;
    bool was_highest = changed->rated && changed->strength == highest_before;
    *changed = (Scholar){fmax(strength, LEAST_STRENGTH), true};
    scales->highest = was_highest ? changed->strength : fmax(highest_before, changed->strength);
    for (guint32 i = 0; scales->highest < highest_before && i < scales->strengths->len; i++)
        if (scholar_at(scales, i)->rated)
            scales->highest = fmax(scales->highest, scholar_at(scales, i)->strength);
}

static bool is_strong(const ScgScales *scales, guint32 index)
{
    const Scholar *scholar = scholar_at(scales, index);
    return scholar->rated && scholar->strength >= scales->highest - STRONG_WITHIN;
}

bool scg_scales_is_strong(const ScgScales *scales, int scholar)
{
    guint place = GPOINTER_TO_UINT(g_hash_table_lookup(scales->scholars, GINT_TO_POINTER(scholar)));
    return place != 0 && is_strong(scales, place - 1);
}

bool scg_scales_has(const ScgScales *scales, const char *claim)
{
    return g_hash_table_contains(scales->claims, claim);
}

/* Where the wins of `winner` over `loser` are, or would go. */
static guint find_wins(const GArray *wins, guint32 winner, guint32 loser)
{
    guint low = 0, high = wins->len;
    while (low < high) {
        guint middle = low + (high - low) / 2;
        const Wins *there = &g_array_index(wins, Wins, middle);
        if (there->winner < winner || (there->winner == winner && there->loser < loser))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void retire_earlier(ScgScales *scales, Claim *claim, guint32 scholar, gint64 holds_since)
{
    guint first = find_wins(claim->wins, scholar, 0);
    guint count = find_wins(claim->wins, scholar + 1, 0) - first;
    if (count == 0 || g_array_index(claim->wins, Wins, first).holds_since == holds_since)
        return;
    g_array_remove_range(claim->wins, first, count);
    scales->wins -= count;
}

static void add_wins(ScgScales *scales, Claim *claim, Wins more)
{
    guint place = find_wins(claim->wins, more.winner, more.loser);
    Wins *there = place < claim->wins->len ? &g_array_index(claim->wins, Wins, place) : NULL;
    if (there != NULL && there->winner == more.winner && there->loser == more.loser) {
        there->over_unforced += more.over_unforced;
        there->over_forced += more.over_forced;
    } else {
        g_array_insert_val(claim->wins, place, more);
        scales->wins++;
    }
}

static guint32 side_key(guint32 scholar, bool verdict)
{
    return 2 * scholar + verdict;
}

/* Whether `key` is among the beaten. Sets `place` to where it is, or would go. */
static bool find_beaten(const Claim *claim, guint32 key, guint *place)
{
    guint high = claim->beaten->len;
    for (*place = 0; *place < high;) {
        guint middle = *place + (high - *place) / 2;
        if (g_array_index(claim->beaten, guint32, middle) < key)
            *place = middle + 1;
        else
            high = middle;
    }
    return *place < claim->beaten->len && g_array_index(claim->beaten, guint32, *place) == key;
}

static void add_beaten(ScgScales *scales, Claim *claim, guint32 key)
{
    guint place = 0;
    if (find_beaten(claim, key, &place))
        return;
    g_array_insert_val(claim->beaten, place, key);
    scales->beaten++;
}

static void add_proofs(Claim *claim, const ScgOutcomes *outcomes)
{
    gint64 *first = &claim->first_proof[outcomes->verifier_won];
    gint64 *last = &claim->last_proof[outcomes->verifier_won];
    *first = *first == 0 ? outcomes->first_proof : MIN(*first, outcomes->first_proof);
    *last = MAX(*last, outcomes->last_proof);
}

void scg_scales_add(ScgScales *scales, const char *claim_id, const ScgOutcomes *outcomes)
{
    Claim *claim = g_hash_table_lookup(scales->claims, claim_id);
    if (claim == NULL) {
        claim = g_new0(Claim, 1);
        claim->wins = g_array_new(false, false, sizeof(Wins));
        claim->beaten = g_array_new(false, false, sizeof(guint32));
        g_hash_table_insert(scales->claims, g_strdup(claim_id), claim);
    }
    claim->games += outcomes->games;
    if (outcomes->first_proof != 0)
        add_proofs(claim, outcomes);

    Wins wins = {.winner = index_of(scales, outcomes->winner.scholar),
                 .loser = index_of(scales, outcomes->loser.scholar),
                 .holds_since = outcomes->winner.holds_since,
                 .over_unforced = outcomes->over_unforced,
                 .over_forced = outcomes->over_forced,
                 .verdict = outcomes->verifier_won};
    retire_earlier(scales, claim, wins.winner, outcomes->winner.holds_since);
    retire_earlier(scales, claim, wins.loser, outcomes->loser.holds_since);
    if (outcomes->over_unforced > 0 || outcomes->over_forced > 0)
        add_wins(scales, claim, wins);
    if (outcomes->games > outcomes->excused)
        add_beaten(scales, claim, side_key(wins.loser, !outcomes->verifier_won));
}

void scg_scales_retire(ScgScales *scales, const char *claim_id, ScgSeat seat)
{
    Claim *claim = g_hash_table_lookup(scales->claims, claim_id);
    if (claim != NULL)
        retire_earlier(scales, claim, index_of(scales, seat.scholar), seat.holds_since);
}

static double weight_of(const ScgScales *scales, const Wins *wins, ScgBeliefRule rule)
{
    double winner = scholar_at(scales, wins->winner)->strength;
    double loser = scholar_at(scales, wins->loser)->strength;
    double unforced = wins->over_unforced, forced = wins->over_forced;
    if (rule == SCG_BELIEF_PAPER)
        return loser * (unforced + forced);
    return loser * winner * winner * (unforced + FORCED_SHARE * forced);
}

static bool vouches(const ScgScales *scales, const Claim *claim, const Wins *wins)
{
    guint place = 0;
    return is_strong(scales, wins->winner) &&
           !find_beaten(claim, side_key(wins->winner, wins->verdict), &place);
}

static bool is_proved(const ScgAppraisal *appraisal)
{
    return g_strcmp0(appraisal->grounds, "proof") == 0;
}

void scg_appraisal_prove(ScgAppraisal *appraisal, bool truth)
{
    if (is_proved(appraisal))
        return;
    appraisal->status = truth ? "proved-true" : "proved-false";
    appraisal->grounds = "proof";
}

static void believe(ScgAppraisal *appraisal, bool truth, const char *grounds)
{
    appraisal->status = truth ? "believed-true" : "believed-false";
    appraisal->grounds = grounds;
}

void scg_appraisal_settle(ScgAppraisal *appraisal, bool truth, bool disputed, ScgBeliefRule rule)
{
    if (is_proved(appraisal) || rule == SCG_BELIEF_PROOFS)
        return;
    if (disputed) {
        appraisal->status = "disputed";
        appraisal->grounds = NULL;
    } else {
        believe(appraisal, truth, "settled");
    }
}

/* `vouched` is by verdict. */
static void judge_by_belief(ScgAppraisal *appraisal, const bool *vouched)
{
    bool truth = appraisal->belief > 0.5;
    double share = truth ? appraisal->belief : 1 - appraisal->belief;
    if (share >= BELIEVED && vouched[truth] && !vouched[!truth])
        believe(appraisal, truth, "belief");
    else if (appraisal->evidence_for > 0 && appraisal->evidence_against > 0)
        appraisal->status = "disputed";
}

ScgAppraisal scg_scales_appraise(const ScgScales *scales, const char *claim_id, ScgBeliefRule rule)
{
    ScgAppraisal appraisal = {.belief = NAN, .status = "open"};
    const Claim *claim = g_hash_table_lookup(scales->claims, claim_id);
    if (claim == NULL)
        return appraisal;
    double weights[2] = {0, 0};
    gint64 pieces[2] = {0, 0};
    bool vouched[2] = {false, false};
    for (guint i = 0; i < claim->wins->len; i++) {
        const Wins *wins = &g_array_index(claim->wins, Wins, i);
        weights[wins->verdict] += weight_of(scales, wins, rule);
        pieces[wins->verdict] += (gint64)wins->over_unforced + wins->over_forced;
        vouched[wins->verdict] = vouched[wins->verdict] || vouches(scales, claim, wins);
    }
    appraisal.games = claim->games;
    appraisal.evidence_for = pieces[true];
    appraisal.evidence_against = pieces[false];
    if (claim->wins->len > 0)
        appraisal.belief = weights[true] / (weights[true] + weights[false]);

    /* Only a model that answers differently each time can prove both ways. The later proof stands.
     */
    bool proved_true = claim->last_proof[true] > claim->last_proof[false];
    appraisal.proof_game = claim->first_proof[proved_true];
    if (appraisal.proof_game != 0)
        scg_appraisal_prove(&appraisal, proved_true);
    else if (rule != SCG_BELIEF_PROOFS)
        judge_by_belief(&appraisal, vouched);
    return appraisal;
}

size_t scg_scales_bytes(const ScgScales *scales)
{
    /* An array doubles as it grows, so it is a third empty on average. */
    return g_hash_table_size(scales->claims) * (size_t)CLAIM_BYTES +
           (scales->wins * sizeof(Wins) + scales->beaten * sizeof(guint32)) * 3 / 2;
}

void scg_scales_trim(ScgScales *scales, size_t most_bytes)
{
    if (scg_scales_bytes(scales) <= most_bytes)
        return;
    /* Sweeps go round the claims in turn, so forgetting the least recently used would miss every
     * time. Any claims will do. */
    GHashTableIter claims;
    gpointer claim = NULL;
    g_hash_table_iter_init(&claims, scales->claims);
    while (scg_scales_bytes(scales) > most_bytes / 8 * 7 &&
           g_hash_table_iter_next(&claims, NULL, &claim)) {
        scales->wins -= ((Claim *)claim)->wins->len;
        scales->beaten -= ((Claim *)claim)->beaten->len;
        g_hash_table_iter_remove(&claims);
    }
}
