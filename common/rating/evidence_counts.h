/* evidence_counts.h - the evidence on some claims, and the beliefs that it supports. No I/O.
 *
 * Evidence is kept as counts for each winner and loser, so weighing a claim costs as much as it
 * has pairs of opponents, however often they have played. */
#pragma once
#include "lang/settings.h"

#include <stdbool.h>

typedef struct ScgEvidenceCounts ScgEvidenceCounts;

/* A scholar in some games on a claim. */
typedef struct {
    int scholar; /* 0 for the opponent of a submission, who weighs as one who has not played */
    gint64 holds_since; /* the game from which its evidence now counts; 0 if it holds nothing */
} ScgParticipant;

/* Games on one claim, with the same scholars on the same sides, and the same winner. */
typedef struct {
    ScgParticipant winner, loser; /* in void games, either way round */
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

ScgEvidenceCounts *scg_evidence_counts_new(void);
void scg_evidence_counts_free(ScgEvidenceCounts *counts);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScgEvidenceCounts, scg_evidence_counts_free)

void scg_evidence_counts_set_strength(ScgEvidenceCounts *counts, int scholar, double strength);
/* Whether its strength is so near the highest that it can vouch for a side. */
bool scg_evidence_counts_is_strong(const ScgEvidenceCounts *counts, int scholar);

/* The caller adds all of a claim's games, or none. */
bool scg_evidence_counts_has(const ScgEvidenceCounts *counts, const char *claim);
/* Also retires what either scholar gave while it held an earlier position. */
void scg_evidence_counts_add(ScgEvidenceCounts *counts, const char *claim,
                             const ScgOutcomes *outcomes);
/* That alone, for a scholar who has revised its position without a game. */
void scg_evidence_counts_retire(ScgEvidenceCounts *counts, const char *claim, ScgParticipant seat);
/* By the claim's own games. */
ScgAppraisal scg_evidence_counts_appraise(const ScgEvidenceCounts *counts, const char *claim,
                                          ScgBeliefRule rule);
/* These add what else is known, in any order: a verdict, which a challenger may have `disputed`;
 * and the truth that the proof of another claim implies. Neither changes what is proved. */
void scg_appraisal_settle(ScgAppraisal *appraisal, bool truth, bool disputed, ScgBeliefRule rule);
void scg_appraisal_prove(ScgAppraisal *appraisal, bool truth);

/* Roughly the memory that it holds. */
size_t scg_evidence_counts_bytes(const ScgEvidenceCounts *counts);
/* If it holds more than `most_bytes`, forgets some claims. */
void scg_evidence_counts_trim(ScgEvidenceCounts *counts, size_t most_bytes);
