/* random.h - seeded random numbers (SplitMix64), the same on every machine. Not for secrets. */
#pragma once
#include <glib.h>

/* Any state is a good seed: `ScgRandom random = {seed};`. */
typedef struct {
    guint64 state;
} ScgRandom;

guint64 scg_random_next(ScgRandom *random);
/* Uniform in [0, bound); `bound` is positive. */
guint64 scg_random_below(ScgRandom *random, guint64 bound);
/* Uniform in [0, 1). */
double scg_random_unit(ScgRandom *random);

/* A seed for one use of `seed`, from which neither `seed` nor its other uses can be worked out. */
guint64 scg_seed_derive(guint64 seed, guint64 use);
