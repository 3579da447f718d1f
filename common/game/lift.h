/* lift.h - tries the moves that won on one side of a reduction on its other side. */
#pragma once
#include "game/game.h"

/* From worst to best. */
typedef enum {
    SCG_LIFT_UNUSED, /* no lift gives a move that the winner could make */
    SCG_LIFT_FAULT,
    SCG_LIFT_LEGAL, /* but the opponent has a say */
    SCG_LIFT_PROOF,
} ScgLiftStatus;

typedef struct {
    ScgLiftStatus status;
    char *fault;
    /* Of a proof: the other side's claim, or one that it calls, and the game that proves it. */
    const ScgFamily *family;
    ScgValue *params;
    ScgGame *game;
} ScgLifted;

void scg_lifted_clear(ScgLifted *lifted);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ScgLifted, scg_lifted_clear)

typedef struct {
    const ScgFamily *reduction;
    ScgValue *source_params;
    bool from_source; /* the game was on the source claim, and not on its image */
    ScgRole winner;
    ScgValue *moves; /* a record: the winner's first move at each point */
} ScgWin;

ScgLifted scg_lift(const ScgWin *win, const ScgHost *host);
