/* score.h - what a finished game counts for: who scores, who is at fault, and whether it is
 * evidence. The matcher stores the result with the game, and SQL only sums it. No I/O. */
#pragma once
#include "game/game.h"

/* One player of a game. */
typedef struct {
    bool empty;    /* nobody played this side, as against a submission */
    bool forced;   /* it did not choose this side */
    double points; /* of the binary game's table; they may be negative */
} ScgGamePlayer;

typedef struct {
    ScgEnding ended;
    double margin;
    bool binary;
    bool settling;
    ScgGamePlayer winner, loser;
} ScgGameResult;

typedef struct {
    double winner_payoff, loser_payoff; /* for strength, from 0 to 1 */
    /* Whether it counts as that player's encounter. Of two test games, just one does. */
    bool winner_encounter, loser_encounter;
    bool fault;    /* the loser has one */
    bool evidence; /* the winner's position is evidence on the claim */
} ScgScore;

ScgScore scg_game_score(const ScgGameResult *game);
