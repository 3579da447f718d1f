/* ranking.h - puts scholars in order, and writes the leaderboard. No I/O. */
#pragma once
#include "base/json.h"
#include "lang/settings.h"

#include <stdbool.h>

#define SCG_UNPLAYED_STRENGTH 0.5
/* With fewer encounters, a scholar is provisional. */
#define SCG_ESTABLISHED_ENCOUNTERS 10

typedef struct {
    double payoff;
    gint64 encounters;
    gint64 faults; /* at most one an encounter; the other encounters were passed */
    gint64 forfeits;
} ScgRecord;

typedef struct {
    int scholar;
    int circle; /* shared by those whom games link; 0 for one who has not played */
    char *name;
    double strength;
    ScgRecord record;
    guint rank; /* from 1, once ranked */
} ScgStanding;

/* An array of ScgStanding that owns their names. */
GArray *scg_standings_new(void);

/* By ScgRankBy, and then NULL. */
extern const char *const scg_rank_by_words[];
/* Reads "strength", "faults" or "payoff". Anything else, NULL included, is the default. */
ScgRankBy scg_rank_by_parse(const char *word);

/* Sorts the best first and the provisional last, and sets the ranks. Equals share a rank (1, 1, 3),
 * and are listed by name. */
void scg_standings_rank(GArray *standings, ScgRankBy by);

/* Of ranked standings:
 *   {"rank_by", "groups", "scholars": [{"name", "rank", "strength", "payoff", "faults",
 *                                       "encounters", "passed", "forfeits", "provisional",
 * "group"}]} Groups never met, so they are not comparable. They count from 1; null is for the
 * unplayed. */
json_t *scg_leaderboard_json(const GArray *standings, ScgRankBy by);
