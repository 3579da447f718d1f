#include "cli/online/conflicts.h"

#include "cli/online/fields.h"
#include "cli/output.h"

typedef struct {
    const char *lab;
    const char *status;
    const json_t *claim;
    const json_t *evidence;
} Side;

static Side side_of(const json_t *pair, bool source)
{
    return (Side){scg_text_at(pair, source ? "source_lab" : "target_lab"),
                  scg_text_at(pair, source ? "source_status" : "target_status"),
                  json_object_get(pair, source ? "source" : "target"),
                  json_object_get(pair, source ? "source_evidence" : "target_evidence")};
}

static bool is_proved(const Side *side)
{
    return g_str_has_prefix(side->status, "proved-");
}

static json_int_t support_of(const Side *side)
{
    return scg_int_at(side->evidence, g_str_has_suffix(side->status, "-true") ? "for" : "against");
}

static void print_side(ScgClaimWords *words, const Side *side)
{
    g_autofree char *claim = scg_claim_in_words(words, side->lab, side->claim);
    const json_t *games = json_object_get(side->evidence, "games");
    g_autoptr(GString) ids = g_string_new(NULL);
    for (size_t i = 0; i < json_array_size(games); i++)
        g_string_append_printf(ids, "%s%lld", i == 0 ? "; see `scg game` " : ", ",
                               json_integer_value(json_array_get(games, i)));
    scg_say("  in %s, %s is %s\n    evidence: %lld for, %lld against%s", side->lab, claim,
            side->status, scg_int_at(side->evidence, "for"), scg_int_at(side->evidence, "against"),
            ids->str);
}

void scg_explain_conflict(ScgClaimWords *words, const json_t *pair)
{
    Side source = side_of(pair, true);
    Side target = side_of(pair, false);
    if (!json_is_object(source.evidence))
        return;
    scg_say("\n%s does not fit:", scg_text_at(pair, "reduction"));
    print_side(words, &source);
    print_side(words, &target);
    bool by_proof = is_proved(&source) != is_proved(&target);
    if (is_proved(&source) && is_proved(&target)) {
        scg_say("  Both are proved, so the reduction is false.");
    } else if (!by_proof && support_of(&source) == support_of(&target)) {
        scg_say(
            "  Neither is proved, and both have as much evidence. Play both, or the reduction.");
    } else {
        bool source_is_weaker =
            by_proof ? is_proved(&target) : support_of(&source) < support_of(&target);
        scg_say("  The %s %s. Doubt it first, then the reduction: scg tournament start %s --claims "
                "pending",
                source_is_weaker ? "first" : "second",
                by_proof ? "is only believed" : "has the thinner evidence",
                source_is_weaker ? source.lab : target.lab);
    }
}

void scg_report_lifts(ScgClaimWords *words, const json_t *pairs, guint most)
{
    guint count = 0;
    guint proofs = 0;
    guint faults = 0;
    for (size_t i = 0; i < json_array_size(pairs); i++) {
        const json_t *pair = json_array_get(pairs, i);
        const json_t *lifts = json_object_get(pair, "lifts");
        for (size_t k = 0; k < json_array_size(lifts); k++, count++) {
            const json_t *lift = json_array_get(lifts, k);
            proofs += g_str_equal(scg_text_at(lift, "status"), "proof");
            if (!g_str_equal(scg_text_at(lift, "status"), "fault") || ++faults > most)
                continue;
            Side source = side_of(pair, true);
            g_autofree char *claim = scg_claim_in_words(words, source.lab, source.claim);
            scg_say("\nA lift of %s has a fault on %s, with the moves of game %lld:\n  %s",
                    scg_text_at(pair, "reduction"), claim, scg_int_at(lift, "from_game"),
                    scg_text_at(lift, "reason"));
        }
    }
    if (count > 0)
        scg_say("\nLifted games: %u, of which %u became proofs and %u failed.", count, proofs,
                faults);
}
