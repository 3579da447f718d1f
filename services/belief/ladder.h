/* ladder.h - the history of a lab's records: its claims that are held true, in the order in which
 * they were first supported, each set against the records of its day. No I/O.
 *
 * A new claim costs one comparison with each standing record. When an old claim's status changes,
 * the history is cut back to it and told again. */
#pragma once
#include "derived/order.h"

typedef struct ScgLadder ScgLadder;

typedef struct {
    const char *claim_id; /* borrowed from the ladder */
    bool was_record;      /* no claim before it was stronger */
    bool stands;          /* and none after */
    double distance;      /* from the nearest record that it beat; NAN if it beat none */
} ScgRung;

ScgLadder *scg_ladder_new(void);
void scg_ladder_free(ScgLadder *ladder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScgLadder, scg_ladder_free)

guint scg_ladder_length(const ScgLadder *ladder);
ScgRung scg_ladder_at(const ScgLadder *ladder, guint index);
/* Forgets all but the first `length` claims. */
void scg_ladder_cut(ScgLadder *ladder, guint length);
/* Takes `claim`. */
void scg_ladder_add(ScgLadder *ladder, const char *claim_id, ScgOrdered claim);
