#include "rating/evidence_counts.h"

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

struct ScgEvidenceCounts {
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

ScgEvidenceCounts *scg_evidence_counts_new(void)
{
    ScgEvidenceCounts *counts = g_new0(ScgEvidenceCounts, 1);
    counts->claims = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, claim_free);
    counts->scholars = g_hash_table_new(NULL, NULL);
    counts->strengths = g_array_new(false, false, sizeof(Scholar));
    return counts;
}

void scg_evidence_counts_free(ScgEvidenceCounts *counts)
{
    if (counts == NULL)
        return;
    g_hash_table_unref(counts->claims);
    g_hash_table_unref(counts->scholars);
    g_array_unref(counts->strengths);
    g_free(counts);
}

static guint32 index_of(ScgEvidenceCounts *counts, int scholar)
{
    gpointer key = GINT_TO_POINTER(scholar);
    guint place = GPOINTER_TO_UINT(g_hash_table_lookup(counts->scholars, key));
    if (place == 0) {
        Scholar unrated = {SCG_UNPLAYED_STRENGTH, false};
        place = g_array_append_val(counts->strengths, unrated)->len;
        g_hash_table_insert(counts->scholars, key, GUINT_TO_POINTER(place));
    }
    return place - 1;
}

static Scholar *scholar_at(const ScgEvidenceCounts *counts, guint32 index)
{
    return &g_array_index(counts->strengths, Scholar, index);
}

void scg_evidence_counts_set_strength(ScgEvidenceCounts *counts, int scholar, double strength)
{
    Scholar *changed = scholar_at(counts, index_of(counts, scholar));
    double highest_before = counts->highest;
    bool was_highest = changed->rated && changed->strength == highest_before;
    *changed = (Scholar){fmax(strength, LEAST_STRENGTH), true};
    counts->highest = was_highest ? changed->strength : fmax(highest_before, changed->strength);
    for (guint32 i = 0; counts->highest < highest_before && i < counts->strengths->len; i++)
        if (scholar_at(counts, i)->rated)
            counts->highest = fmax(counts->highest, scholar_at(counts, i)->strength);
}

static bool is_strong(const ScgEvidenceCounts *counts, guint32 index)
{
    const Scholar *scholar = scholar_at(counts, index);
    return scholar->rated && scholar->strength >= counts->highest - STRONG_WITHIN;
}

bool scg_evidence_counts_is_strong(const ScgEvidenceCounts *counts, int scholar)
{
    guint place = GPOINTER_TO_UINT(g_hash_table_lookup(counts->scholars, GINT_TO_POINTER(scholar)));
    return place != 0 && is_strong(counts, place - 1);
}

bool scg_evidence_counts_has(const ScgEvidenceCounts *counts, const char *claim)
{
    return g_hash_table_contains(counts->claims, claim);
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

static void retire_earlier(ScgEvidenceCounts *counts, Claim *claim, guint32 scholar,
                           gint64 holds_since)
{
    guint first = find_wins(claim->wins, scholar, 0);
    guint count = find_wins(claim->wins, scholar + 1, 0) - first;
    if (count == 0 || g_array_index(claim->wins, Wins, first).holds_since == holds_since)
        return;
    g_array_remove_range(claim->wins, first, count);
    counts->wins -= count;
}

static void add_wins(ScgEvidenceCounts *counts, Claim *claim, Wins more)
{
    guint place = find_wins(claim->wins, more.winner, more.loser);
    Wins *there = place < claim->wins->len ? &g_array_index(claim->wins, Wins, place) : NULL;
    if (there != NULL && there->winner == more.winner && there->loser == more.loser) {
        there->over_unforced += more.over_unforced;
        there->over_forced += more.over_forced;
    } else {
        g_array_insert_val(claim->wins, place, more);
        counts->wins++;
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

static void add_beaten(ScgEvidenceCounts *counts, Claim *claim, guint32 key)
{
    guint place = 0;
    if (find_beaten(claim, key, &place))
        return;
    g_array_insert_val(claim->beaten, place, key);
    counts->beaten++;
}

static void add_proofs(Claim *claim, const ScgOutcomes *outcomes)
{
    gint64 *first = &claim->first_proof[outcomes->verifier_won];
    gint64 *last = &claim->last_proof[outcomes->verifier_won];
    *first = *first == 0 ? outcomes->first_proof : MIN(*first, outcomes->first_proof);
    *last = MAX(*last, outcomes->last_proof);
}

void scg_evidence_counts_add(ScgEvidenceCounts *counts, const char *claim_id,
                             const ScgOutcomes *outcomes)
{
    Claim *claim = g_hash_table_lookup(counts->claims, claim_id);
    if (claim == NULL) {
        claim = g_new0(Claim, 1);
        claim->wins = g_array_new(false, false, sizeof(Wins));
        claim->beaten = g_array_new(false, false, sizeof(guint32));
        g_hash_table_insert(counts->claims, g_strdup(claim_id), claim);
    }
    claim->games += outcomes->games;
    if (outcomes->first_proof != 0)
        add_proofs(claim, outcomes);

    Wins wins = {.winner = index_of(counts, outcomes->winner.scholar),
                 .loser = index_of(counts, outcomes->loser.scholar),
                 .holds_since = outcomes->winner.holds_since,
                 .over_unforced = outcomes->over_unforced,
                 .over_forced = outcomes->over_forced,
                 .verdict = outcomes->verifier_won};
    retire_earlier(counts, claim, wins.winner, outcomes->winner.holds_since);
    retire_earlier(counts, claim, wins.loser, outcomes->loser.holds_since);
    if (outcomes->over_unforced > 0 || outcomes->over_forced > 0)
        add_wins(counts, claim, wins);
    if (outcomes->games > outcomes->excused)
        add_beaten(counts, claim, side_key(wins.loser, !outcomes->verifier_won));
}

void scg_evidence_counts_retire(ScgEvidenceCounts *counts, const char *claim_id,
                                ScgParticipant seat)
{
    Claim *claim = g_hash_table_lookup(counts->claims, claim_id);
    if (claim != NULL)
        retire_earlier(counts, claim, index_of(counts, seat.scholar), seat.holds_since);
}

static double weight_of(const ScgEvidenceCounts *counts, const Wins *wins, ScgBeliefRule rule)
{
    double winner = scholar_at(counts, wins->winner)->strength;
    double loser = scholar_at(counts, wins->loser)->strength;
    double unforced = wins->over_unforced, forced = wins->over_forced;
    if (rule == SCG_BELIEF_PAPER)
        return loser * (unforced + forced);
    return loser * winner * winner * (unforced + FORCED_SHARE * forced);
}

static bool vouches(const ScgEvidenceCounts *counts, const Claim *claim, const Wins *wins)
{
    guint place = 0;
    return is_strong(counts, wins->winner) &&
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

ScgAppraisal scg_evidence_counts_appraise(const ScgEvidenceCounts *counts, const char *claim_id,
                                          ScgBeliefRule rule)
{
    ScgAppraisal appraisal = {.belief = NAN, .status = "open"};
    const Claim *claim = g_hash_table_lookup(counts->claims, claim_id);
    if (claim == NULL)
        return appraisal;
    double weights[2] = {0, 0};
    gint64 pieces[2] = {0, 0};
    bool vouched[2] = {false, false};
    for (guint i = 0; i < claim->wins->len; i++) {
        const Wins *wins = &g_array_index(claim->wins, Wins, i);
        weights[wins->verdict] += weight_of(counts, wins, rule);
        pieces[wins->verdict] += (gint64)wins->over_unforced + wins->over_forced;
        vouched[wins->verdict] = vouched[wins->verdict] || vouches(counts, claim, wins);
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

size_t scg_evidence_counts_bytes(const ScgEvidenceCounts *counts)
{
    /* An array doubles as it grows, so it is a third empty on average. */
    return g_hash_table_size(counts->claims) * (size_t)CLAIM_BYTES +
           (counts->wins * sizeof(Wins) + counts->beaten * sizeof(guint32)) * 3 / 2;
}

void scg_evidence_counts_trim(ScgEvidenceCounts *counts, size_t most_bytes)
{
    if (scg_evidence_counts_bytes(counts) <= most_bytes)
        return;
    /* Sweeps go round the claims in turn, so forgetting the least recently used would miss every
     * time. Any claims will do. */
    GHashTableIter claims;
    gpointer claim = NULL;
    g_hash_table_iter_init(&claims, counts->claims);
    while (scg_evidence_counts_bytes(counts) > most_bytes / 8 * 7 &&
           g_hash_table_iter_next(&claims, NULL, &claim)) {
        counts->wins -= ((Claim *)claim)->wins->len;
        counts->beaten -= ((Claim *)claim)->beaten->len;
        g_hash_table_iter_remove(&claims);
    }
}
