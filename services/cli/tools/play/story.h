/* story.h - a game told in words, on stdout. */
#pragma once
#include "cli/input/node_names.h"
#include "game/game.h"

/* Tells `game`, a GAME as `scg game --json` prints it but with its large values filled in, by
 * replaying it in `lab`. Its "reason" is used where it did not end at a leaf. `claim` is the claim
 * in words, or NULL; `nodes` may be NULL. Fails if the game does not fit the lab. */
G_GNUC_WARN_UNUSED_RESULT
bool scg_story_tell(const json_t *game, const ScgLab *lab, const ScgHost *host, const char *claim,
                    const ScgNodeNames *nodes, GError **error);

typedef struct {
    const char *names[2]; /* by role */
    bool forced[2];
    const ScgGame *play;  /* NULL if the encounter ended before a game began */
    const ScgGame *start; /* the same game before its first move */
    ScgValue *params;
    ScgOutcome outcome;
    const char *reason; /* unless it ended at a leaf */
    const ScgNodeNames *nodes;
} ScgStory;

/* Tells the sides, the moves and the ending of a game that is in hand. */
void scg_story_print(const ScgStory *story);
