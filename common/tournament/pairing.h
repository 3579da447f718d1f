/* pairing.h - who meets whom in one round. No I/O. Scholars are numbered from 0. */
#pragma once
#include <glib.h>
#include <stdbool.h>

#define SCG_BYE G_MAXUINT
#define SCG_NEVER_MEET G_MAXUINT

typedef struct {
    guint first;
    guint second; /* or SCG_BYE */
} ScgPair;

/* The rounds that it takes for each of `count` scholars to meet every other. */
guint scg_rounds_per_cycle(guint count);

/* An array of ScgPair, with the bye last. `round` counts from 0; each cycle swaps the seats. */
GArray *scg_pair_round_robin(guint count, guint round);

typedef struct {
    guint count;
    const guint *standings; /* the scholars, best first */
    const guint *byes;      /* how many each has had */
    /* How often two have met, or SCG_NEVER_MEET. */
    guint (*meetings)(guint a, guint b, const void *history);
    const void *history;
} ScgSwissField;

/* An array of ScgPair, from the top of the standings down, with byes last. Of the pairings that
 * give the bye to someone who has had the fewest, it has as few rematches as any. SCG_NEVER_MEET
 * outranks that: whoever it leaves without an opponent also has a bye. */
GArray *scg_pair_swiss(const ScgSwissField *field);

/* An array of ScgPair, one for each part of the bracket in which somebody is `alive`, with the
 * higher seed first. Scholars are numbered by seed. `round` counts from 0, and of each pair of the
 * rounds before it at most one is alive. */
GArray *scg_pair_knockout(const bool *alive, guint count, guint round);

typedef bool (*ScgMayPair)(guint a, guint b, const void *data);

/* An array of ScgPair without byes: as many pairs of `scholars` as `may_pair` allows, preferring
 * those who stand near each other. */
GArray *scg_pair_most(const guint *scholars, guint count, ScgMayPair may_pair, const void *data);
