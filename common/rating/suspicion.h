/* suspicion.h - who loses to one opponent far more than to others as strong. No I/O. */
#pragma once
#include <glib.h>

/* How one scholar fared against one opponent. Scholars are numbered from 0. */
typedef struct {
    guint scholar, opponent;
    gint64 faults, encounters; /* the scholar's */
    double strength;           /* the opponent's */
} ScgOpposition;

typedef struct {
    size_t row;                /* the opposition that stands out */
    gint64 faults, encounters; /* against the other opponents who are as strong */
    double chance;             /* of so uneven a split of the faults, were all alike */
} ScgSuspicion;

/* An array of ScgSuspicion, in the order of `rows`, which are sorted by scholar and then by
 * opponent. It has about one chance in a hundred of naming anyone by accident, if encounters are
 * independent. */
GArray *scg_find_suspicions(const ScgOpposition *rows, size_t count);
