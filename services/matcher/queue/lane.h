/* lane.h - one of a tournament's two streams: keeps it filled, and makes jobs of its entries. */
#pragma once
#include "matcher/queue/streams.h"
#include "matcher/workers/job.h"

typedef struct ScgLane ScgLane;

/* Borrows `db` and `streams`. */
ScgLane *scg_lane_new(ScgDb *db, ScgStreams *streams, ScgTournament *tournament, ScgShareId share);
void scg_lane_free(ScgLane *lane);

/* PostgreSQL has queued matches for this lane, and the lab's head is at `changes`. */
void scg_lane_wake(ScgLane *lane, gint64 changes);
/* Whether taking could give anything. */
bool scg_lane_is_awake(const ScgLane *lane);

/* That of its jobs. */
ScgShareId scg_lane_share(const ScgLane *lane);
/* Some of its matches have been cancelled, so those that it has read ahead may be too. */
void scg_lane_forget_loaded(ScgLane *lane);

/* Adds at most `most` jobs to `jobs`. After an error the lane sleeps until it is woken. */
G_GNUC_WARN_UNUSED_RESULT
bool scg_lane_take(ScgLane *lane, guint most, GPtrArray *jobs, GError **error);
/* Renews or releases all that are out: taken, and not yet let go. */
G_GNUC_WARN_UNUSED_RESULT
bool scg_lane_apply(ScgLane *lane, ScgEntryAction action, GError **error);
/* Acknowledges or releases those of `jobs` that it gave. They are no longer out, even after an
 * error. */
G_GNUC_WARN_UNUSED_RESULT
bool scg_lane_let_go(ScgLane *lane, ScgEntryAction action, const GPtrArray *jobs, GError **error);
