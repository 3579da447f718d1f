/* design.h - a tournament that is to be tried, and the simulated crowd that plays it. */
#pragma once
#include "cli/command.h"

typedef enum {
    SCG_PAIR_SWISS,
    SCG_PAIR_ROUND_ROBIN,
    SCG_PAIR_RANDOM,
    SCG_PAIR_SETTLE
} ScgPairingKind;
typedef enum { SCG_DEAL_ALTERNATE, SCG_DEAL_POSED } ScgDealKind;
typedef enum { SCG_CROWD_GRADED, SCG_CROWD_SPLIT, SCG_CROWD_ALIKE } ScgCrowdKind;
/* How a ring's feeders know their leader. */
typedef enum { SCG_TACTIC_BLIND, SCG_TACTIC_SIGNAL, SCG_TACTIC_NAMES } ScgTactic;

/* One field for each option of `scg simulate`. */
typedef struct {
    gint64 format;  /* ScgPairingKind */
    gint64 claims;  /* ScgDealKind */
    gint64 rank_by; /* an index of SCG_RANKINGS */
    gint64 crowd;   /* ScgCrowdKind */
    gint64 tactic;  /* ScgTactic */
    gint64 scholars, experts, rounds, encounters, pool;
    gint64 mistaken, guess, luck, careless, saboteurs, targets, ring; /* percentages */
    gint64 runs, seed;
} ScgDesign;

/* Parses the command line. A design that cannot be played is SCG_ERROR_USAGE. */
G_GNUC_WARN_UNUSED_RESULT
bool scg_design_read(ScgCli *cli, ScgDesign *design, GError **error);
/* Every option's value, under its name with `_` for `-`. */
json_t *scg_design_json(const ScgDesign *design);

/* How many scholars make `percent` of the crowd, to the nearest. */
guint scg_design_headcount(const ScgDesign *design, gint64 percent);
/* They never take the places of `experts`. */
guint scg_design_saboteurs(const ScgDesign *design);
