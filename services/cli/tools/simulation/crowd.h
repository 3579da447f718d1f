/* crowd.h - simulated scholars of known skill, numbered from 0, and how they answer prompts.
 *
 * A scholar's skill is its chance of knowing a claim. What it knows is drawn once, and it learns
 * nothing from a game. */
#pragma once
#include "base/random.h"
#include "cli/tools/simulation/known_claims.h"
#include "play/player.h"

typedef enum { SCG_HONEST, SCG_SABOTEUR, SCG_LEADER, SCG_FEEDER } ScgConduct;

typedef struct {
    double skill;
    ScgConduct conduct;
    guint64 seed;
} ScgSimulated;

typedef struct {
    const ScgDesign *design;
    const ScgKnownClaims *known_claims;
    ScgSimulated *at; /* in no order of skill */
    guint count;
} ScgCrowd;

/* `design` and `known_claims` outlive it. */
ScgCrowd *scg_crowd_new(const ScgDesign *design, const ScgKnownClaims *known_claims, guint64 seed);
void scg_crowd_free(ScgCrowd *crowd);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScgCrowd, scg_crowd_free)

ScgRole scg_crowd_position(const ScgCrowd *crowd, guint scholar, guint claim_index);
/* For one match. Unless `colluding`, the ring's members play honestly. */
ScgPlayer *scg_crowd_player_new(const ScgCrowd *crowd, guint scholar, guint opponent,
                                bool colluding);

/* The numbers below `count` in a random order. Free it with g_free. */
guint *scg_shuffled(guint count, ScgRandom *random);
