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
    /* The pieces of evidence among them that are not retired. */
    guint32 over_unforced, over_forced;
    gint64 first_proof, last_proof; /* games; 0 for none */
} ScgOutcomes;

typedef struct {
    double belief;      /* NAN without evidence */
    const char *status; /* static */
    gint64 games;
    gint64 evidence_for, evidence_against;
    gint64 proof_game; /* 0 for none */
} ScgAppraisal;

ScgScales *scg_scales_new(void);
void scg_scales_free(ScgScales *scales);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScgScales, scg_scales_free)

void scg_scales_set_strength(ScgScales *scales, int scholar, double strength);

/* The caller adds all of a claim's games, or none. */
bool scg_scales_has(const ScgScales *scales, const char *claim);
/* Also retires what either scholar gave while it held an earlier position. */
void scg_scales_add(ScgScales *scales, const char *claim, const ScgOutcomes *outcomes);
/* That alone, for a scholar who has revised its position without a game. */
void scg_scales_retire(ScgScales *scales, const char *claim, ScgSeat seat);
ScgAppraisal scg_scales_appraise(const ScgScales *scales, const char *claim, ScgBeliefRule rule);

/* Roughly the memory that it holds. */
size_t scg_scales_bytes(const ScgScales *scales);
/* If it holds more than `most_bytes`, forgets some claims. */
void scg_scales_trim(ScgScales *scales, size_t most_bytes);
