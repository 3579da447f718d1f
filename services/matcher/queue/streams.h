/* streams.h - the queues of matches in Redis: for each tournament, a stream of those that a person
 * waits for, and one of the rest.
 *
 * A stream is a window on the queued rows of the table `match`. Adding to it is safe to repeat, so
 * whatever Redis loses is put back by the next matcher that finds it dry. */
#pragma once
#include "base/error.h"

typedef struct ScgStreams ScgStreams;

typedef struct {
    gint64 tournament_id;
    bool urgent;
} ScgStreamName;

typedef struct {
    gint64 match_id;
    guint step;
} ScgStreamEntry;

/* `consumer` names this matcher. An entry that nobody renews for `lease_ms` can be taken again. */
ScgStreams *scg_streams_new(const char *url, const char *deployment, const char *consumer,
                            gint64 lease_ms, GError **error);
void scg_streams_free(ScgStreams *streams);

/* An array of at most `most` ScgStreamEntry: first those whose lease has run out. */
GArray *scg_stream_take(ScgStreams *streams, ScgStreamName name, guint most, GError **error);

typedef enum {
    SCG_ENTRY_ADD,         /* unless it is there; the other actions pass over one that is not */
    SCG_ENTRY_RENEW,       /* start the lease afresh */
    SCG_ENTRY_RELEASE,     /* end the lease now */
    SCG_ENTRY_ACKNOWLEDGE, /* the result is stored */
} ScgEntryAction;

/* `entries` is an array of ScgStreamEntry. */
G_GNUC_WARN_UNUSED_RESULT
bool scg_stream_apply(ScgStreams *streams, ScgStreamName name, ScgEntryAction action,
                      const GArray *entries, GError **error);

/* The matches that killed a worker are retried by one matcher at a time. Asks for that turn, for a
 * lease, or gives it up; false unless this matcher now has it. */
bool scg_streams_hold_turn(ScgStreams *streams, bool wanted, GError **error);
