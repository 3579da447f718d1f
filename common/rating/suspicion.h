/* suspicion.h - who loses to one opponent far more than to others as strong. No I/O. */
#pragma once
#include <glib.h>
#include <stdbool.h>

/* How one scholar fared against one opponent. */
typedef struct {
    gint64 faults, encounters; /* the scholar's, against this opponent */
    double strength;           /* the opponent's */
    double fault_share;        /* the opponent's own faults for each encounter, against anyone */
} ScgOpposition;

typedef struct {
    gint64 faults, encounters; /* against the other opponents who are as strong */
    double chance;             /* of so uneven a split of the faults, were all alike */
} ScgSuspicion;

/* Whether the losses to `opponents[which]` stand out among all of one scholar's `count` opponents.
 * A report that asks this `questions` times has about one chance in a hundred of naming anyone by
 * accident, if encounters are independent. */
bool scg_suspect(const ScgOpposition *opponents, size_t count, size_t which, size_t questions,
                 ScgSuspicion *suspicion);
