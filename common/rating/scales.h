/* scales.h - the evidence on some of a lab's claims, and the beliefs that it supports. No I/O.
 *
 * Evidence is kept as counts for each winner and loser, so weighing a claim costs as much as it
 * has pairs of opponents, however often they have played. */
#pragma once
#include "lang/settings.h"

#include <stdbool.h>

typedef struct ScgScales ScgScales;

/* A scholar in some games on a claim. */
typedef struct {
    int scholar; /* 0 for the opponent of a submission, who weighs as one who has not played */
    gint64 holds_since; /* the game from which its evidence now counts; 0 if it holds nothing */
} ScgSeat;

/* Games on one claim, with the same scholars on the same sides, and the same winner. */
typedef struct {
    ScgSeat winner, loser; /* in void games, either way round */
    bool verifier_won;
    gint64 games;
    gint64 excused; /* those that are not held against the loser: void, forfeited or settling */
    /* The pieces of evidence among them that are not retired. */
    guint32 over_unforced, over_forced;
    gint64 first_proof, last_proof; /* games; 0 for none */
} ScgOutcomes;

typedef struct {
    double belief;       /* NAN without evidence */
    const char *status;  /* static */
    const char *grounds; /* static: "proof", "settled" or "belief"; NULL unless it is held */
    gint64 games;
    gint64 evidence_for, evidence_against;
    gint64 proof_game; /* 0 for none */
} ScgAppraisal;

/* As lab.conf spells it. */
ScgBeliefRule scg_belief_rule_named(const char *word);

ScgScales *scg_scales_new(void);
void scg_scales_free(ScgScales *scales);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScgScales, scg_scales_free)

void scg_scales_set_strength(ScgScales *scales, int scholar, double strength);
/* Whether its strength is so near the highest that it can vouch for a side. */
bool scg_scales_is_strong(const ScgScales *scales, int scholar);

/* The caller adds all of a claim's games, or none. */
bool scg_scales_has(const ScgScales *scales, const char *claim);
/* Also retires what either scholar gave while it held an earlier position. */
void scg_scales_add(ScgScales *scales, const char *claim, const ScgOutcomes *outcomes);
/* That alone, for a scholar who has revised its position without a game. */
void scg_scales_retire(ScgScales *scales, const char *claim, ScgSeat seat);
/* By the claim's own games. */
ScgAppraisal scg_scales_appraise(const ScgScales *scales, const char *claim, ScgBeliefRule rule);
/* These add what else is known, in any order: a verdict, which a challenger may have `disputed`;
 * and the truth that the proof of another claim implies. Neither changes what is proved. */
void scg_appraisal_settle(ScgAppraisal *appraisal, bool truth, bool disputed, ScgBeliefRule rule);
void scg_appraisal_prove(ScgAppraisal *appraisal, bool truth);

/* Roughly the memory that it holds. */
size_t scg_scales_bytes(const ScgScales *scales);
/* If it holds more than `most_bytes`, forgets some claims. */
void scg_scales_trim(ScgScales *scales, size_t most_bytes);
