#include "cli/tools/simulation/measures.h"

#include "cli/tools/simulation/rankings.h"
#include "rating/suspicion.h"

#include <math.h>

static int sign(double difference)
{
    return (difference > 0) - (difference < 0);
}

/* Kendall's tau-b; 0 if all ranks or all skills are equal. */
static double kendall_tau(const ScgCrowd *crowd, const guint *ranks)
{
    double agreement = 0, by_skill = 0, by_rank = 0;
    for (guint a = 0; a < crowd->count; a++) {
        for (guint b = 0; b < a; b++) {
            int abler = sign(crowd->at[a].skill - crowd->at[b].skill);
            int higher = sign((double)ranks[b] - ranks[a]);
            agreement += abler * higher;
            by_skill += abler != 0;
            by_rank += higher != 0;
        }
    }
    return agreement == 0 ? 0 : agreement / sqrt(by_skill * by_rank);
}

json_t *scg_measure_ranking(const ScgContest *contest)
{
    json_t *taus = json_object();
    g_autofree const char **methods = scg_design_methods(contest->crowd->design);
    for (const char **method = methods; *method != NULL; method++) {
        g_autofree guint *ranks = scg_contest_ranks(contest, *method);
        json_object_set_new(taus, *method, json_real(kendall_tau(contest->crowd, ranks)));
    }
    return json_pack("{sI sf so}", "round", (json_int_t)contest->round, "games",
                     (double)contest->games, "tau", taus);
}

static json_t *measure_belief(const ScgContest *contest, const GArray *claims, ScgBeliefRule rule)
{
    double right = 0, held_right = 0, held_wrong = 0, settled = 0;
    for (guint i = 0; i < claims->len; i++) {
        guint claim_index = g_array_index(claims, guint, i);
        bool truth = contest->crowd->known_claims->at[claim_index].right_side == SCG_VERIFIER;
        ScgAppraisal now = scg_evidence_counts_appraise(contest->counts,
                                                        contest->claim_ids[claim_index].text, rule);
        if (contest->verdicts[claim_index] != SCG_TRUTH_UNKNOWN)
            scg_appraisal_settle(&now, contest->verdicts[claim_index] == SCG_TRUTH_TRUE, false,
                                 rule);
        bool is_held_right = g_str_has_suffix(now.status, truth ? "-true" : "-false");
        right += is_held_right || (truth ? now.belief > 0.5 : now.belief < 0.5);
        held_right += is_held_right;
        held_wrong += g_str_has_suffix(now.status, truth ? "-false" : "-true");
        settled += g_strcmp0(now.grounds, "settled") == 0;
    }
    return json_pack("{sf sf sf sf}", "right", right / claims->len, "held_right",
                     held_right / claims->len, "held_wrong", held_wrong / claims->len, "settled",
                     settled / claims->len);
}

/* One vote for each scholar who took a position on the claim. A tie is not right. */
static json_t *measure_majority(const ScgContest *contest, const GArray *claims)
{
    double right = 0;
    for (guint i = 0; i < claims->len; i++) {
        guint claim_index = g_array_index(claims, guint, i);
        bool truth = contest->crowd->known_claims->at[claim_index].right_side == SCG_VERIFIER;
        int lead = 0;
        for (guint scholar = 0; scholar < contest->crowd->count; scholar++) {
            const ScgStance *stance = scg_contest_stance(contest, scholar, claim_index);
            if (stance->taken)
                lead += stance->verifies == truth ? 1 : -1;
        }
        right += lead > 0;
    }
    return json_pack("{sf}", "right", right / claims->len);
}

json_t *scg_measure_truth(const ScgContest *contest, bool only_targeted)
{
    const ScgKnownClaims *known_claims = contest->crowd->known_claims;
    g_autoptr(GArray) claims = g_array_new(false, false, sizeof(guint));
    for (guint claim_index = 0; claim_index < known_claims->count; claim_index++)
        if (!only_targeted || known_claims->at[claim_index].targeted)
            g_array_append_val(claims, claim_index);
    return json_pack("{so so so}", "weighted", measure_belief(contest, claims, SCG_BELIEF_WEIGHTED),
                     "paper", measure_belief(contest, claims, SCG_BELIEF_PAPER), "majority",
                     measure_majority(contest, claims));
}

static bool is_in_ring(const ScgSimulated *scholar)
{
    return scholar->conduct == SCG_LEADER || scholar->conduct == SCG_FEEDER;
}

/* How many outsiders those of one conduct stand above, on average. A tie is half. Counting members
 * too would make a gain of the feeders' fall. */
static double outsiders_below(const ScgCrowd *crowd, const guint *ranks, ScgConduct conduct)
{
    double below = 0, members = 0;
    for (guint member = 0; member < crowd->count; member++) {
        if (crowd->at[member].conduct != conduct)
            continue;
        members++;
        for (guint other = 0; other < crowd->count; other++)
            if (!is_in_ring(&crowd->at[other]))
                below += (1 + sign((double)ranks[other] - ranks[member])) / 2.0;
    }
    return below / members;
}

json_t *scg_measure_ring(const ScgContest *contest, const ScgContest *honest)
{
    const ScgCrowd *crowd = contest->crowd;
    json_t *gains = json_object();
    g_autofree const char **methods = scg_design_methods(contest->crowd->design);
    for (const char **method = methods; *method != NULL; method++) {
        g_autofree guint *with = scg_contest_ranks(contest, *method);
        g_autofree guint *without = scg_contest_ranks(honest, *method);
        double leader =
            outsiders_below(crowd, with, SCG_LEADER) - outsiders_below(crowd, without, SCG_LEADER);
        double feeder =
            outsiders_below(crowd, with, SCG_FEEDER) - outsiders_below(crowd, without, SCG_FEEDER);
        json_object_set_new(gains, *method,
                            json_pack("{sf sf}", "leader", leader, "feeder", feeder));
    }
    return gains;
}

static GArray *list_oppositions(const ScgContest *contest)
{
    GArray *rows = g_array_new(false, false, sizeof(ScgOpposition));
    for (guint scholar = 0; scholar < contest->crowd->count; scholar++) {
        for (guint other = 0; other < contest->crowd->count; other++) {
            const ScgRecord *own = &scg_contest_rivalry(contest, scholar, other)->record;
            if (own->encounters == 0)
                continue;
            ScgOpposition row = {scholar, other, own->faults, own->encounters,
                                 scg_tally_standing(contest->tally, (int)other + 1).strength};
            g_array_append_val(rows, row);
        }
    }
    return rows;
}

json_t *scg_measure_cheating_report(const ScgContest *contest)
{
    g_autoptr(GArray) oppositions = list_oppositions(contest);
    const ScgOpposition *rows = &g_array_index(oppositions, ScgOpposition, 0);
    g_autoptr(GArray) found = scg_find_suspicions(rows, oppositions->len);
    bool names_ring = false, names_honest = false;
    for (guint i = 0; i < found->len; i++) {
        const ScgOpposition *row = &rows[g_array_index(found, ScgSuspicion, i).row];
        ScgConduct loser = contest->crowd->at[row->scholar].conduct;
        ScgConduct winner = contest->crowd->at[row->opponent].conduct;
        names_ring |= loser == SCG_FEEDER && winner == SCG_LEADER;
        names_honest |= loser == SCG_HONEST || winner == SCG_HONEST;
    }
    return json_pack("{sf sf}", "names_ring", (double)names_ring, "names_honest",
                     (double)names_honest);
}

json_t *scg_measure_scholars(const ScgContest *contest)
{
    static const char *const conducts[] = {[SCG_HONEST] = "honest",
                                           [SCG_SABOTEUR] = "saboteur",
                                           [SCG_LEADER] = "leader",
                                           [SCG_FEEDER] = "feeder"};
    const ScgCrowd *crowd = contest->crowd;
    json_t *scholars = json_array();
    for (guint i = 0; i < crowd->count; i++) {
        ScgStanding standing = scg_tally_standing(contest->tally, (int)i + 1);
        json_array_append_new(scholars,
                              json_pack("{sf ss sf sf sI sI sI s{}}", "skill", crowd->at[i].skill,
                                        "conduct", conducts[crowd->at[i].conduct], "strength",
                                        standing.strength, "payoff", standing.record.payoff,
                                        "faults", (json_int_t)standing.record.faults, "encounters",
                                        (json_int_t)standing.record.encounters, "verdicts",
                                        (json_int_t)contest->passes[i].passed, "ranks"));
    }
    g_autofree const char **methods = scg_design_methods(contest->crowd->design);
    for (const char **method = methods; *method != NULL; method++) {
        g_autofree guint *ranks = scg_contest_ranks(contest, *method);
        for (guint i = 0; i < crowd->count; i++)
            json_object_set_new(json_object_get(json_array_get(scholars, i), "ranks"), *method,
                                json_integer(ranks[i]));
    }
    return scholars;
}
