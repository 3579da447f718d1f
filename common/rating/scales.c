#include "rating/scales.h"

#include "rating/ranking.h"

#include <math.h>

static const double LEAST_STRENGTH = 0.01;
static const double FORCED_SHARE = 0.1;
/* Nine equal pieces against one are believed, however their sum rounds. */
static const double BELIEVED = 0.9 - 1e-12;
/* What a claim costs before it has evidence, with its key and its place in the table. */
enum { CLAIM_BYTES = 256 };

/* All that one scholar has won against another while holding its present position. */
typedef struct {
    guint32 winner, loser; /* indexes of strengths */
    gint64 holds_since;
    guint32 over_unforced;
    guint32 over_forced : 31;
    guint32 verdict : 1;
} Wins;

typedef struct {
    GArray *wins; /* sorted by winner, then loser */
    gint64 games;
    gint64 first_proof[2], last_proof[2]; /* by verdict */
} Claim;

struct ScgScales {
    GHashTable *claims;
    GHashTable *scholars; /* id to index of strength, plus one */
    GArray *strengths;
    size_t wins; /* in all claims */
};

static void claim_free(gpointer claim)
{
    g_array_unref(((Claim *)claim)->wins);
    g_free(claim);
}

ScgScales *scg_scales_new(void)
{
    ScgScales *scales = g_new0(ScgScales, 1);
    scales->claims = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, claim_free);
    scales->scholars = g_hash_table_new(NULL, NULL);
    scales->strengths = g_array_new(false, false, sizeof(double));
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
        double strength = SCG_UNPLAYED_STRENGTH;
        place = g_array_append_val(scales->strengths, strength)->len;
        g_hash_table_insert(scales->scholars, key, GUINT_TO_POINTER(place));
    }
    return place - 1;
}

void scg_scales_set_strength(ScgScales *scales, int scholar, double strength)
{
    guint32 index = index_of(scales, scholar);
    g_array_index(scales->strengths, double, index) = fmax(strength, LEAST_STRENGTH);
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
}

void scg_scales_retire(ScgScales *scales, const char *claim_id, ScgSeat seat)
{
    Claim *claim = g_hash_table_lookup(scales->claims, claim_id);
    if (claim != NULL)
        retire_earlier(scales, claim, index_of(scales, seat.scholar), seat.holds_since);
}

static double weight_of(const ScgScales *scales, const Wins *wins, ScgBeliefRule rule)
{
    double winner = g_array_index(scales->strengths, double, wins->winner);
    double loser = g_array_index(scales->strengths, double, wins->loser);
    double unforced = wins->over_unforced, forced = wins->over_forced;
    if (rule == SCG_BELIEF_PAPER)
        return loser * (unforced + forced);
    return loser * winner * winner * (unforced + FORCED_SHARE * forced);
}

static const char *status_of_belief(double belief, ScgBeliefRule rule)
{
    if (isnan(belief) || rule == SCG_BELIEF_PROOFS)
        return "open";
    if (belief >= BELIEVED)
        return "believed-true";
    return 1 - belief >= BELIEVED ? "believed-false" : "disputed";
}

ScgAppraisal scg_scales_appraise(const ScgScales *scales, const char *claim_id, ScgBeliefRule rule)
{
    ScgAppraisal appraisal = {.belief = NAN, .status = "open"};
    const Claim *claim = g_hash_table_lookup(scales->claims, claim_id);
    if (claim == NULL)
        return appraisal;
    double weights[2] = {0, 0};
    gint64 pieces[2] = {0, 0};
    for (guint i = 0; i < claim->wins->len; i++) {
        const Wins *wins = &g_array_index(claim->wins, Wins, i);
        weights[wins->verdict] += weight_of(scales, wins, rule);
        pieces[wins->verdict] += (gint64)wins->over_unforced + wins->over_forced;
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
        appraisal.status = proved_true ? "proved-true" : "proved-false";
    else
        appraisal.status = status_of_belief(appraisal.belief, rule);
    return appraisal;
}

size_t scg_scales_bytes(const ScgScales *scales)
{
    /* An array doubles as it grows, so it is a third empty on average. */
    return g_hash_table_size(scales->claims) * (size_t)CLAIM_BYTES +
           scales->wins * sizeof(Wins) * 3 / 2;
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
        g_hash_table_iter_remove(&claims);
    }
}
