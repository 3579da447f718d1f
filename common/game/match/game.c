/* game.c - what a match's finished game is worth, and how its moves are stored. */
#include "game/match/match.h"

#include "base/error.h"
#include "game/score.h"
#include "value/json.h"

int scg_match_game_seat(const ScgMatchGame *game, ScgRole role)
{
    return role == SCG_VERIFIER ? game->verifier : 1 - game->verifier;
}

ScgRole scg_match_game_role(const ScgMatchGame *game, int seat)
{
    return seat == game->verifier ? SCG_VERIFIER : SCG_FALSIFIER;
}

int scg_match_game_winner(const ScgMatchGame *game)
{
    if (game->outcome.ended == SCG_ENDED_VOID)
        return SCG_NO_SEAT;
    return scg_match_game_seat(game, game->outcome.winner);
}

static double binary_points(const ScgMatchGame *game, int seat)
{
    ScgParty party =
        scg_match_game_winner(game) == game->proposer ? SCG_PARTY_PROPONENT : SCG_PARTY_OPPONENT;
    ScgResponse response =
        game->outcome.ended == SCG_ENDED_FORFEIT ? SCG_RESPONSE_NONE : game->response;
    ScgPayoffPair payoff = scg_binary_payoff(game->payoffs, response, party, game->distance);
    return seat == game->proposer ? payoff.proponent : payoff.opponent;
}

static ScgGamePlayer player_in(const ScgMatchGame *game, int seat)
{
    return (ScgGamePlayer){.forced = game->forced == seat,
                           .points = game->payoffs != NULL ? binary_points(game, seat) : 0};
}

static ScgScore scg_match_game_score(const ScgMatchGame *game)
{
    int winner = scg_match_game_winner(game);
    return scg_game_score(&(ScgGameResult){.ended = game->outcome.ended,
                                           .margin = game->outcome.margin,
                                           .binary = game->payoffs != NULL,
                                           .winner = player_in(game, winner),
                                           .loser = player_in(game, 1 - winner)});
}

double scg_match_game_payoff(const ScgMatchGame *game, int seat)
{
    int winner = scg_match_game_winner(game);
    if (winner == SCG_NO_SEAT)
        return 0;
    if (game->payoffs != NULL)
        return binary_points(game, seat);
    ScgScore score = scg_match_game_score(game);
    return seat == winner ? score.winner_payoff : score.loser_payoff;
}

bool scg_match_game_is_evidence(const ScgMatchGame *game)
{
    return scg_match_game_score(game).evidence;
}

char *scg_match_game_moves_text(const ScgMatchGame *game, GHashTable *large)
{
    GString *text = g_string_new("[");
    g_autoptr(GArray) moves = game->play != NULL ? scg_game_moves(game->play) : NULL;
    for (guint i = 0; moves != NULL && i < moves->len; i++) {
        const ScgMove *move = &g_array_index(moves, ScgMove, i);
        /* A point is names and dots, which need no escapes. */
        g_string_append(text, i == 0 ? "{\"point\":\"" : ",{\"point\":\"");
        g_string_append(text, move->turn.point);
        g_string_append(text, "\",\"by\":\"");
        g_string_append(text, scg_role_name(move->turn.mover));
        g_string_append(text, "\",\"value\":");
        scg_value_write_brief(move->value, text, large);
        g_string_append(text, move->turn.secret ? ",\"secret\":true}" : "}");
    }
    g_string_append_c(text, ']');
    return g_string_free(text, false);
}

static bool field_says(const ScgValue *move, const char *name, const char *text)
{
    const ScgValue *field = scg_value_field(move, name);
    return field != NULL && scg_value_kind(field) == SCG_KIND_STRING &&
           g_str_equal(scg_value_as_text(field), text);
}

bool scg_game_replay(ScgGame *game, const ScgValue *moves, bool by_role, GError **error)
{
    if (scg_value_kind(moves) != SCG_KIND_LIST)
        return scg_fail(error, SCG_ERROR_INVALID, "the moves are not a list");
    for (size_t i = 0; i < scg_value_count(moves); i++) {
        const ScgValue *move = scg_value_at(moves, i);
        const ScgTurn *turn = scg_game_turn(game);
        if (turn == NULL || scg_value_kind(move) != SCG_KIND_RECORD ||
            !field_says(move, "point", turn->point) || scg_value_field(move, "value") == NULL ||
            (by_role && !field_says(move, "by", scg_role_name(turn->mover))))
            return scg_fail(error, SCG_ERROR_CONFLICT, "move %zu does not fit the lab", i + 1);
        if (!scg_game_move(game, scg_value_field(move, "value"), error)) {
            g_prefix_error(error, "move %zu is not legal in the lab: ", i + 1);
            return false;
        }
    }
    return true;
}
