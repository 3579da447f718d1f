#include "game/score.h"

ScgScore scg_game_score(const ScgGameResult *game)
{
    if (game->ended == SCG_ENDED_VOID || game->settling || game->winner.empty)
        return (ScgScore){0};
    ScgScore score = {.evidence = !game->winner.forced && game->ended != SCG_ENDED_FORFEIT};
    if (game->loser.empty)
        return score;
    score.fault = !game->loser.forced;
    score.winner_encounter = game->binary || !game->winner.forced;
    score.loser_encounter = game->binary || !game->loser.forced;
    if (!game->binary) {
        score.winner_payoff = score.fault ? game->margin : 0;
        return score;
    }
    /* A lab's own table may put either player ahead, and may pay for beating a forced one. */
    double lead = (game->winner.points - game->loser.points) / 2;
    score.winner_payoff = lead > 0 ? MIN(lead, 1) : 0;
    score.loser_payoff = lead < 0 ? MIN(-lead, 1) : 0;
    return score;
}
