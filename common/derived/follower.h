/* follower.h - the loop of a service that follows each lab's games from a cursor.
 *
 * A step is one transaction that locks the lab's cursor, writes what follows from the next games
 * and moves the cursor, so a game counts once whoever dies when. Between steps a lab's working set
 * stays in memory. The copy of the service that has it holds an advisory lock on the lab, which
 * only keeps other copies from building the same set: no result depends on it. */
#pragma once
#include "service/service.h"

typedef enum {
    SCG_STEP_FAILED,
    SCG_STEP_SKIPPED, /* another copy is at the cursor, or another service must go first */
    SCG_STEP_DONE,    /* what is left, if anything, can wait for a rest */
    SCG_STEP_BEHIND,  /* go on at once */
} ScgStep;

typedef struct {
    Scg__Hint__Topic follows; /* besides labs and games, which wake every follower */
    Scg__Hint__Topic announces;
    /* Gives the ids of the labs that need a step, and makes their cursors. */
    const char *labs_behind_sql;
    /* Runs in a snapshot. `*memory` is NULL or what the last step left, which may be out of date.
     * After a failure it is freed. */
    ScgStep (*step)(ScgDb *db, gint64 lab_id, void **memory, GError **error);
    size_t (*memory_bytes)(const void *memory);
    GDestroyNotify memory_free;
} ScgFollower;

/* Returns when the service is asked to stop. */
void scg_follow(ScgService *service, const ScgFollower *follower);

/* A transaction whose commit does not wait for the disk: if it is lost, so is its move of the
 * cursor, and the work is done again. */
ScgTransaction *scg_derived_begin(ScgDb *db, bool snapshot, GError **error);

/* Sets `end` to where a step from the game `after` towards `newest` should stop. */
G_GNUC_WARN_UNUSED_RESULT
bool scg_step_end(ScgDb *db, gint64 lab_id, gint64 after, gint64 newest, gint64 *end,
                  GError **error);
