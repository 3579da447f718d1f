/* riddles.h - the claims that simulated scholars play, whose truth is known by construction.
 *
 * The side that is right opens, the other replies, and the first then answers. Only the answer
 * counts. Both sides always move, so no game is a proof and belief alone has to decide. */
#pragma once
#include "cli/tools/simulation/design.h"
#include "lang/lab.h"

/* A move is a whole number below SCG_RIDDLE_MOVES. The key always wins. */
enum { SCG_RIDDLE_MOVES = 1000000, SCG_RIDDLE_KEY = 0 };

typedef struct {
    ScgValue *params;
    ScgRole right_side;
    bool targeted; /* by saboteurs */
} ScgRiddle;

typedef struct {
    ScgLab *lab;
    const ScgFamily *family;
    ScgRiddle *at;
    guint count;
} ScgRiddles;

ScgRiddles *scg_riddles_new(const ScgDesign *design, GError **error);
void scg_riddles_free(ScgRiddles *riddles);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScgRiddles, scg_riddles_free)

/* The index of the riddle with these parameters. */
guint scg_riddle_index(const ScgValue *params);
