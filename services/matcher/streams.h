/* streams.h - the queues of matches in Redis: one stream for each round that is being played.
 *
 * A stream is filled in one step, and deleted when its last entry is acknowledged. So a round with
 * unfinished matches and no stream is all that any loss in Redis can look like. */
#pragma once
#include "matcher/tournament.h"

typedef struct ScgStreams ScgStreams;

typedef struct {
    gint64 tournament_id;
    guint round;
} ScgStreamName;

/* `consumer` names this matcher. An entry that nobody renews for `lease_ms` can be taken again. */
ScgStreams *scg_streams_new(const char *url, const char *deployment, const char *consumer,
                            gint64 lease_ms, GError **error);
void scg_streams_free(ScgStreams *streams);

/* Tells whether the stream `exists`, and keeps it for another hour if so. */
G_GNUC_WARN_UNUSED_RESULT
bool scg_stream_touch(ScgStreams *streams, ScgStreamName name, bool *exists, GError **error);
/* Makes the stream of `matches` (ScgMatch, in order of id), unless another matcher has. */
G_GNUC_WARN_UNUSED_RESULT
bool scg_stream_fill(ScgStreams *streams, ScgStreamName name, const GArray *matches,
                     GError **error);

/* An array of at most `most` ScgMatch: first those whose lease has run out. */
GArray *scg_stream_take(ScgStreams *streams, ScgStreamName name, guint most, GError **error);

typedef enum {
    SCG_ENTRY_RENEW,       /* start the lease afresh */
    SCG_ENTRY_RELEASE,     /* end the lease now */
    SCG_ENTRY_ACKNOWLEDGE, /* the result is stored */
} ScgEntryAction;

/* `match_ids` is an array of gint64. Entries that are gone are passed over. */
G_GNUC_WARN_UNUSED_RESULT
bool scg_stream_apply(ScgStreams *streams, ScgStreamName name, ScgEntryAction action,
                      const GArray *match_ids, GError **error);

/* The matches that killed a worker are retried by one matcher at a time. Asks for that turn, for a
 * lease, or gives it up; false unless this matcher now has it. */
bool scg_streams_hold_turn(ScgStreams *streams, bool wanted, GError **error);
