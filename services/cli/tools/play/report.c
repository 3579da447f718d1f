#include "cli/tools/play/report.h"

#include "cli/output/output.h"
#include "cli/tools/play/story.h"

const char *scg_seat_name(int seat)
{
    if (seat == SCG_NO_SEAT)
        return NULL;
    return seat == 0 ? "first" : "second";
}

static double payoff_of(const GPtrArray *games, int seat)
{
    double payoff = 0;
    for (guint i = 0; i < games->len; i++)
        payoff += scg_match_game_payoff(games->pdata[i], seat);
    return payoff;
}

static json_t *claim_json(const ScgMatchClaim *claim)
{
    if (claim == NULL)
        return json_null();
    return json_pack("{s:s, s:s, s:o}", "id", claim->id.text, "family",
                     scg_family_name(claim->family), "params",
                     json_loads(claim->params_text, 0, NULL));
}

static json_t *moves_json(const ScgMatchGame *game)
{
    g_autofree char *text = scg_match_game_moves_text(game, NULL);
    json_t *moves = json_loads(text, 0, NULL);
    for (size_t i = 0; i < json_array_size(moves); i++) {
        json_t *move = json_array_get(moves, i);
        bool by_verifier = g_str_equal(scg_json_string(move, "by"), scg_role_name(SCG_VERIFIER));
        int seat = scg_match_game_seat(game, by_verifier ? SCG_VERIFIER : SCG_FALSIFIER);
        json_object_set_new(move, "by", json_string(scg_seat_name(seat)));
    }
    return moves;
}

static json_t *game_json(const ScgMatchGame *game, int id)
{
    const ScgOutcome *outcome = &game->outcome;
    json_t *evidence = scg_match_game_is_evidence(game)
                           ? json_boolean(outcome->winner == SCG_VERIFIER)
                           : json_null();
    g_autofree char *reason =
        game->reason != NULL ? g_utf8_make_valid(game->reason, -1) : scg_game_reason(game->play);
    return json_pack(
        "{s:i, s:n, s:n, s:n, s:i, s:o, s:s, s:s, s:s?, s:s?, s:f, s:s, s:o, s:b, s:o, s:s}", "id",
        id, "tournament", "round", "match", "encounter", (int)game->encounter + 1, "claim",
        claim_json(game->claim), "verifier", scg_seat_name(game->verifier), "falsifier",
        scg_seat_name(1 - game->verifier), "forced", scg_seat_name(game->forced), "winner",
        scg_seat_name(scg_match_game_winner(game)), "margin", outcome->margin, "ended",
        scg_ending_name(outcome->ended), "evidence", evidence, "retired", false, "moves",
        moves_json(game), "reason", reason);
}

static json_t *binary_json(const ScgMatchGame *game)
{
    return json_pack("{s:s, s:s?, s:o, s:f, s:f, s:f}", "proponent", scg_seat_name(game->proposer),
                     "response", scg_response_name(game->response), "proposal",
                     claim_json(game->proposal), "distance", game->distance, "proponent_payoff",
                     scg_match_game_payoff(game, game->proposer), "opponent_payoff",
                     scg_match_game_payoff(game, 1 - game->proposer));
}

json_t *scg_encounter_json(const ScgMatch *match)
{
    g_autoptr(GPtrArray) games = scg_match_games(match);
    json_t *list = json_array();
    for (guint i = 0; i < games->len; i++) {
        const ScgMatchGame *game = games->pdata[i];
        json_t *json = game_json(game, (int)i + 1);
        if (game->payoffs != NULL)
            json_object_update_new(json, binary_json(game));
        json_array_append_new(list, json);
    }
    return json_pack("{s:o, s:[f, f]}", "games", list, "payoff", payoff_of(games, 0),
                     payoff_of(games, 1));
}

static void tell_response(const ScgMatchGame *game, const ScgParams *params)
{
    const char *opponent = scg_seat_name(1 - game->proposer);
    g_autofree char *claim = scg_params_describe(params, game->claim->family, game->claim->params);
    if (game->response == SCG_RESPONSE_DISPUTE)
        scg_say("%s disputes it.", opponent);
    else if (game->response == SCG_RESPONSE_AGREE)
        scg_say("%s agrees, and must show that it can defend it.", opponent);
    else if (game->response == SCG_RESPONSE_STRENGTHEN)
        scg_say("%s strengthens it by %g, to %s.", opponent, game->distance, claim);
}

static void tell_opening(const ScgMatchGame *game, const ScgParams *params)
{
    if (game->claim == NULL)
        return;
    g_autofree char *claim =
        scg_params_describe(params, game->proposal->family, game->proposal->params);
    if (game->proposer != SCG_NO_SEAT)
        scg_say("%s proposes the claim %s.", scg_seat_name(game->proposer), claim);
    else
        scg_say("The claim is %s.", claim);
    if (game->payoffs != NULL)
        tell_response(game, params);
    else if (game->forced != SCG_NO_SEAT)
        scg_say("Both say that it is %s, so each tests the other in a game.",
                game->forced == game->verifier ? "false" : "true");
    else if (game->play != NULL)
        scg_say("They disagree about it, so one game decides between them.");
}

static void tell_game(const ScgMatchGame *game, const ScgParams *params, const ScgHost *host)
{
    g_autoptr(ScgGame) start =
        game->play != NULL ? scg_game_new(game->claim->family, game->claim->params, host) : NULL;
    ScgStory story = {.start = start,
                      .params = start != NULL ? game->claim->params : NULL,
                      .play = game->play,
                      .outcome = game->outcome,
                      .reason = game->reason,
                      .nodes = params->nodes};
    for (ScgRole role = SCG_VERIFIER; role <= SCG_FALSIFIER; role++) {
        int seat = scg_match_game_seat(game, role);
        story.names[role] = scg_seat_name(seat);
        story.forced[role] = game->forced == seat;
    }
    scg_story_print(&story);
    if (game->payoffs == NULL && game->outcome.ended != SCG_ENDED_VOID &&
        game->forced == 1 - scg_match_game_winner(game))
        scg_say("Nobody scores, since the loser was forced.");
}

void scg_encounter_tell(const ScgMatch *match, char *const avatars[SCG_SEATS],
                        const ScgParams *params, const ScgHost *host)
{
    g_autoptr(GPtrArray) games = scg_match_games(match);
    scg_say("%s is %s, and %s is %s.", scg_seat_name(0), avatars[0], scg_seat_name(1), avatars[1]);
    tell_opening(games->pdata[0], params);
    for (guint i = 0; i < games->len; i++) {
        if (games->len > 1)
            scg_say("\nTest game %u", i + 1);
        else
            scg_say("%s", "");
        tell_game(games->pdata[i], params, host);
    }
    scg_say("\nPayoff: %s %g, %s %g.", scg_seat_name(0), payoff_of(games, 0), scg_seat_name(1),
            payoff_of(games, 1));
}
