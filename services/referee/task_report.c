/* task_report.c - a finished match as a Result. */
#include "referee/task.h"

#include "value/json.h"

/* `owned` frees whatever a message points to. */
static gpointer own(GPtrArray *owned, gpointer memory)
{
    g_ptr_array_add(owned, memory);
    return memory;
}

static Scg__Role role_of_seat(const ScgMatchGame *game, int seat)
{
    if (seat == SCG_NO_SEAT)
        return SCG__ROLE__ROLE_NONE;
    return seat == game->verifier ? SCG__ROLE__ROLE_VERIFIER : SCG__ROLE__ROLE_FALSIFIER;
}

static Scg__Game *game_message(const ScgMatchGame *game, GHashTable *large, GPtrArray *owned)
{
    static const Scg__Ending endings[] = {
        [SCG_ENDED_LEAF] = SCG__ENDING__ENDING_LEAF,
        [SCG_ENDED_ILLEGAL] = SCG__ENDING__ENDING_ILLEGAL,
        [SCG_ENDED_RESIGNED] = SCG__ENDING__ENDING_RESIGNED,
        [SCG_ENDED_TIMEOUT] = SCG__ENDING__ENDING_TIMEOUT,
        [SCG_ENDED_CRASHED] = SCG__ENDING__ENDING_CRASHED,
        [SCG_ENDED_FORFEIT] = SCG__ENDING__ENDING_FORFEIT,
        [SCG_ENDED_VOID] = SCG__ENDING__ENDING_VOID,
    };
    Scg__Game *message = own(owned, g_new(Scg__Game, 1));
    scg__game__init(message);
    message->encounter = (guint32)game->encounter + 1;
    message->claim = game->claim != NULL ? (guint32)game->claim->index + 1 : 0;
    message->verifier = (guint32)game->verifier;
    message->proposer = role_of_seat(game, game->proposer);
    message->forced = role_of_seat(game, game->forced);
    message->winner = role_of_seat(game, scg_match_game_winner(game));
    message->ended = endings[game->outcome.ended];
    message->margin = game->outcome.margin;
    message->proof = game->outcome.proof;
    message->moves = own(owned, scg_match_game_moves_text(game, large));
    if (game->reason != NULL)
        message->reason = own(owned, scg_task_reason(game->reason));
    return message;
}

static Scg__Claim *claim_message(const ScgMatchClaim *claim, GHashTable *large, GPtrArray *owned)
{
    Scg__Claim *message = own(owned, g_new(Scg__Claim, 1));
    scg__claim__init(message);
    message->id = (char *)claim->id.text;
    message->family = (char *)scg_family_name(claim->family);
    /* Writing them again collects their large values, which a proposer may have made. */
    bool has_large = strstr(claim->params_text, "\"$value\"") != NULL;
    message->params =
        has_large ? own(owned, scg_params_text(claim->params, large)) : claim->params_text;
    return message;
}

bool scg_task_report_match(ScgTask *task, const ScgMatch *match, char *logs[SCG_SEATS],
                           GError **error)
{
    g_autoptr(GPtrArray) owned = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) games = scg_match_games(match);
    Scg__MatchResult outcome = SCG__MATCH_RESULT__INIT;
    outcome.n_claims = scg_match_claim_count(match);
    outcome.claims = own(owned, g_new(Scg__Claim *, outcome.n_claims));
    for (size_t i = 0; i < outcome.n_claims; i++)
        outcome.claims[i] = claim_message(scg_match_claim_at(match, i), task->large, owned);
    outcome.n_games = games->len;
    outcome.games = own(owned, g_new(Scg__Game *, outcome.n_games));
    for (size_t i = 0; i < outcome.n_games; i++)
        outcome.games[i] = game_message(games->pdata[i], task->large, owned);
    outcome.n_logs = SCG_SEATS;
    outcome.logs = logs;

    Scg__Result result = SCG__RESULT__INIT;
    result.outcome_case = SCG__RESULT__OUTCOME_MATCH;
    result.match = &outcome;
    return scg_task_finish(task, &result, error);
}
