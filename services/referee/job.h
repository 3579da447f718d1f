/* job.h - a job in hand, and the desk across which the bus thread and the slots pass things. */
#pragma once
#include "bus/bus.h"

typedef struct ScgDesk ScgDesk;
typedef struct ScgJob ScgJob;

typedef enum {
    SCG_LETTER_BLOB_REQUEST,
    SCG_LETTER_HELD_REQUEST,
    SCG_LETTER_CALL_REQUEST,
    SCG_LETTER_RESULT,
} ScgLetterKind;

/* What a slot wants sent to its job's matcher. */
typedef struct {
    ScgLetterKind kind;
    ScgJob *job;
    GBytes *frame;  /* a packed Envelope */
    char *hash;     /* that a blob request asks for */
    guint64 games;  /* in a result */
    guint64 number; /* of a call */
} ScgLetter;

void scg_letter_free(ScgLetter *letter);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScgLetter, scg_letter_free)

ScgDesk *scg_desk_new(void);
/* After the slots have ended. */
void scg_desk_free(ScgDesk *desk);

/* Jobs are counted, and any thread may hold one. */
void scg_job_unref(ScgJob *job);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScgJob, scg_job_unref)
/* Its fields are unchecked. */
const Scg__Job *scg_job_message(const ScgJob *job);

/* For the bus thread. */

/* Takes `envelope`, which holds a Job, and queues it for a slot. `origin` is the caller's. */
ScgJob *scg_desk_add_job(ScgDesk *desk, Scg__Envelope *envelope, void *origin);
/* NULL once the job is abandoned. */
void *scg_job_origin(const ScgJob *job);
/* Nobody wants its result any more: its slot stops when it next can. */
void scg_job_abandon(ScgJob *job);
/* Its slot stops likewise, and then reports, which tells the matcher that the slot is free. */
void scg_job_cancel(ScgJob *job);
/* Whether the job that is next has waited a second for a slot. */
bool scg_desk_is_stuck(ScgDesk *desk, gint64 now);
/* Readable when letters may wait; call scg_desk_next_letter until it returns NULL. */
int scg_desk_letters_fd(const ScgDesk *desk);
ScgLetter *scg_desk_next_letter(ScgDesk *desk);
/* Keeps a blob whose hash was verified, for later jobs. */
void scg_desk_keep_blob(ScgDesk *desk, const char *hash, GBytes *body);
/* Frees the memory of all but a few small blobs. */
void scg_desk_rest(ScgDesk *desk);
/* Answers the job's blob request; NULL says that the matcher has no such blob. */
void scg_job_deliver_blob(ScgJob *job, GBytes *body);
/* Answers its held request or its call. Takes `envelope`. */
void scg_job_deliver_reply(ScgJob *job, Scg__Envelope *envelope);
/* Wakes the slots, to end. */
void scg_desk_close(ScgDesk *desk);

/* For slots. Whatever waits fails with SCG_ERROR_UNAVAILABLE if the job is not wanted. */

/* NULL if none came in time, or the desk is closed. */
ScgJob *scg_desk_next_job(ScgDesk *desk, gint64 timeout_us);
bool scg_desk_is_closed(ScgDesk *desk);
G_GNUC_WARN_UNUSED_RESULT
bool scg_job_is_wanted(ScgJob *job, GError **error);
/* Once it is abandoned or cancelled. A test for an ScgInterrupt. */
bool scg_job_is_unwanted(void *job);
/* Waits for the blob, unless it is kept. A NUL follows its last byte. */
GBytes *scg_job_fetch_blob(ScgJob *job, const char *hash, GError **error);
/* Waits for an envelope that holds the HeldReply. */
Scg__Envelope *scg_job_fetch_held(ScgJob *job, const char *const *claim_ids, size_t count,
                                  GError **error);
/* Waits for an envelope that holds the CallReply. */
Scg__Envelope *scg_job_call(ScgJob *job, Scg__CallTask *call, GError **error);
/* Borrowed, for a match to fill in. */
Scg__SeatCost *scg_job_seat_cost(ScgJob *job, int seat);
/* Sends `result`, with the job's id and its seats' costs. */
void scg_job_finish(ScgJob *job, Scg__Result *result);
