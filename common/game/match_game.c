/* match_game.c - what a match's finished game is worth, and how its moves are stored. */
#include "game/match.h"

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

double scg_match_game_payoff(const ScgMatchGame *game)
{
    int winner = scg_match_game_winner(game);
    return winner != SCG_NO_SEAT && game->forced != 1 - winner ? game->outcome.margin : 0;
}

bool scg_match_game_is_evidence(const ScgMatchGame *game)
{
    int winner = scg_match_game_winner(game);
    return winner != SCG_NO_SEAT && game->forced != winner &&
           game->outcome.ended != SCG_ENDED_FORFEIT;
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
