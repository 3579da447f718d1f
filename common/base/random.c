#include "base/random.h"

#include <sodium.h>

guint64 scg_random_next(ScgRandom *random)
{
    random->state += G_GUINT64_CONSTANT(0x9e3779b97f4a7c15);
    guint64 mixed = random->state;
    mixed = (mixed ^ (mixed >> 30)) * G_GUINT64_CONSTANT(0xbf58476d1ce4e5b9);
    mixed = (mixed ^ (mixed >> 27)) * G_GUINT64_CONSTANT(0x94d049bb133111eb);
    return mixed ^ (mixed >> 31);
}

guint64 scg_random_below(ScgRandom *random, guint64 bound)
{
    guint64 biased_below = -bound % bound;
    guint64 draw = scg_random_next(random);
    while (draw < biased_below)
        draw = scg_random_next(random);
    return draw % bound;
}

double scg_random_unit(ScgRandom *random)
{
    return (double)(scg_random_next(random) >> 11) * 0x1p-53;
}

guint64 scg_seed_derive(guint64 seed, guint64 use)
{
    guint64 key[2] = {GUINT64_TO_LE(seed), 0};
    guint64 message = GUINT64_TO_LE(use);
    guint64 derived = 0;
    crypto_shorthash((unsigned char *)&derived, (const unsigned char *)&message, sizeof message,
                     (const unsigned char *)key);
    return GUINT64_FROM_LE(derived);
}
