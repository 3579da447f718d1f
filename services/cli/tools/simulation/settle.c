#include "cli/tools/simulation/settle.h"

#include "tournament/settling.h"

static void seat_the_crowd(ScgContest *contest, ScgSettling *settling, guint claim_index)
{
    for (guint scholar = 0; scholar < contest->crowd->count; scholar++) {
        bool verifies = scg_crowd_position(contest->crowd, scholar, claim_index) == SCG_VERIFIER;
        *scg_contest_stance(contest, scholar, claim_index) =
            (ScgStance){.taken = true, .verifies = verifies};
        scg_settling_enter(settling, (ScgSettlingSeat){.entrant = scholar, .verifier = verifies});
    }
}

static bool play_game(ScgContest *contest, ScgSettling *settling, guint claim_index, ScgPair pair,
                      GError **error)
{
    g_autoptr(ScgMatch) match = scg_contest_deal(contest, &claim_index, 1);
    while (scg_match_state(match) != SCG_MATCH_OVER) {
        if (scg_match_state(match) == SCG_MATCH_NEEDS_HELD) {
            const char *claim = scg_match_claim_at(match, 0)->id.text;
            scg_match_hold(match, claim, 0, SCG_VERIFIER);
            scg_match_hold(match, claim, 1, SCG_FALSIFIER);
            scg_match_resume(match);
        } else if (!scg_contest_step(contest, match, pair, error)) {
            return false;
        }
    }
    g_autoptr(GPtrArray) games = scg_contest_games(match, error);
    if (games == NULL)
        return false;
    const ScgMatchGame *game = games->pdata[0];
    contest->games++;
    return scg_settling_record(
        settling, &(ScgSettlingGame){pair.first, pair.second,
                                     game->outcome.proof ? SCG_SETTLING_PROOF : SCG_SETTLING_WON,
                                     game->outcome.winner == SCG_VERIFIER});
}

static void record_verdict(ScgContest *contest, const ScgSettling *settling, guint claim_index)
{
    ScgVerdict verdict = scg_settling_verdict(settling);
    if (verdict.kind == SCG_VERDICT_UNSETTLED)
        return;
    contest->verdicts[claim_index] = verdict.truth ? SCG_TRUTH_TRUE : SCG_TRUTH_FALSE;
    for (guint i = 0; i < scg_settling_seat_count(settling); i++) {
        const ScgSettlingSeat *seat = scg_settling_seat_at(settling, i);
        contest->passes[seat->entrant].decided += seat->chosen;
        contest->passes[seat->entrant].passed += scg_settling_seat_passes(seat, verdict.truth);
    }
}

bool scg_contest_settle(ScgContest *contest, guint claim_index, GError **error)
{
    g_autoptr(ScgSettling) settling = scg_settling_new(SCG_SETTLING_RANKED);
    seat_the_crowd(contest, settling, claim_index);
    guint64 seed = scg_seed_derive(contest->seed, claim_index);
    contest->random = (ScgRandom){seed};
    for (guint round = 1;; round++) {
        g_autoptr(GArray) pairs = scg_settling_pair(settling, seed, round);
        if (pairs->len == 0)
            break;
        for (guint i = 0; i < pairs->len; i++)
            if (!play_game(contest, settling, claim_index, g_array_index(pairs, ScgPair, i), error))
                return false;
        scg_settling_end_round(settling, round);
    }
    record_verdict(contest, settling, claim_index);
    return true;
}
