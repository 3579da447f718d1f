/* scorecard.h - how an avatar fares in a test: told as it goes, and summed up for each opponent. */
#pragma once
#include "base/json.h"

#include <stdbool.h>

typedef struct ScgScorecard ScgScorecard;

/* With `json` it prints only at the end. */
ScgScorecard *scg_scorecard_new(bool json);
void scg_scorecard_free(ScgScorecard *scorecard);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScgScorecard, scg_scorecard_free)

typedef struct {
    const char *opponent;
    const char *seat;   /* what the games call the avatar */
    json_t *games;      /* of GAME, each with its "reason" */
    const char *log;    /* the avatar's */
    const char *replay; /* the command */
} ScgSparringMatch;

/* Matches against one opponent come together. */
void scg_scorecard_add(ScgScorecard *scorecard, const ScgSparringMatch *played);
/* Prints the totals. Returns false if the avatar crashed, ran out of time or broke a rule. */
bool scg_scorecard_finish(const ScgScorecard *scorecard);
