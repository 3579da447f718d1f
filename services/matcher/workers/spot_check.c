#include "matcher/workers/spot_check.h"

#include "matcher/workers/job.h"

ScgSpotCheck *scg_spot_check_new(Scg__Envelope *result, ScgReferee first)
{
    return g_memdup2(&(ScgSpotCheck){.result = result, .first = first}, sizeof(ScgSpotCheck));
}

void scg_spot_check_free(ScgSpotCheck *check)
{
    g_clear_pointer(&check->result, scg_envelope_free);
    g_free(check->detail);
    g_free(check);
}

Scg__RejudgeTask scg_spot_check_task(const ScgSpotCheck *check)
{
    const Scg__MatchResult *played = check->result->result->match;
    Scg__RejudgeTask task = SCG__REJUDGE_TASK__INIT;
    task.n_claims = played->n_claims;
    task.claims = played->claims;
    task.n_games = played->n_games;
    task.games = played->games;
    return task;
}

bool scg_spot_check_may_ask(const ScgSpotCheck *check, gint64 referee_id)
{
    return referee_id != 0 && referee_id != check->first.id && referee_id != check->challenger.id;
}

static bool is_same_payoff(const Scg__Binary *one, const Scg__Binary *other)
{
    return one == NULL || (other != NULL && one->proponent_payoff == other->proponent_payoff &&
                           one->opponent_payoff == other->opponent_payoff);
}

/* A void game counts for nobody, and may be void for a reason that a replay does not meet. */
static bool is_same_verdict(const Scg__Game *played, const Scg__Game *replayed)
{
    return played->ended == SCG__ENDING__ENDING_VOID ||
           (played->winner == replayed->winner && played->ended == replayed->ended &&
            played->margin == replayed->margin && !played->proof == !replayed->proof &&
            is_same_payoff(played->binary, replayed->binary));
}

static const char *winner_of(const Scg__Game *game)
{
    bool has_winner =
        game->winner == SCG__ROLE__ROLE_VERIFIER || game->winner == SCG__ROLE__ROLE_FALSIFIER;
    return has_winner ? scg_role_side(game->winner) : "nobody";
}

/* NULL if there is none. */
static char *find_difference(const Scg__MatchResult *played, const Scg__MatchResult *replay)
{
    if (replay->n_games != played->n_games)
        return g_strdup_printf("%zu games were played, and %zu replayed", played->n_games,
                               replay->n_games);
    for (size_t i = 0; i < played->n_games; i++) {
        const Scg__Game *game = played->games[i], *again = replay->games[i];
        if (!is_same_verdict(game, again))
            return g_strdup_printf(
                "game %zu was won by %s with margin %g, and its replay by %s with margin %g%s",
                i + 1, winner_of(game), game->margin, winner_of(again), again->margin,
                game->winner == again->winner ? ", but not in the same way" : "");
    }
    return NULL;
}

ScgSpotFinding scg_spot_check_hear(ScgSpotCheck *check, ScgReferee referee,
                                   const Scg__MatchResult *replay)
{
    if (replay->hindered)
        return SCG_FINDING_NONE;
    g_autofree char *difference = find_difference(check->result->result->match, replay);
    if (check->challenger.id != 0)
        return difference != NULL ? SCG_FINDING_FIRST_IS_WRONG : SCG_FINDING_CHALLENGER_IS_WRONG;
    if (difference == NULL)
        return SCG_FINDING_NONE;
    check->challenger = referee;
    check->detail = g_steal_pointer(&difference);
    if (referee.is_own == check->first.is_own)
        return SCG_FINDING_DISPUTED;
    return referee.is_own ? SCG_FINDING_FIRST_IS_WRONG : SCG_FINDING_CHALLENGER_IS_WRONG;
}
