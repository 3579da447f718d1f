/* recorder.h - gathers results into batches, and stores them on a thread and a connection of its
 * own, so that workers are served while the disk is waited for. Times are in microseconds. */
#pragma once
#include "matcher/job.h"

typedef struct {
    ScgJob *job;
    char *reason;
} ScgRefusedJob;

/* What came of a batch. It owns its jobs. */
typedef struct {
    GPtrArray *stored; /* arrays of jobs: each is the matches of one tournament, or errands */
    GArray *refused;   /* of ScgRefusedJob: results that PostgreSQL will never take */
    bool advanced;     /* some tournament has a new round, or has ended */
    GError *error;     /* PostgreSQL is unavailable; the recorder keeps what it could not store */
} ScgReceipt;

void scg_receipt_free(ScgReceipt *receipt);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScgReceipt, scg_receipt_free)

typedef struct ScgRecorder ScgRecorder;

ScgRecorder *scg_recorder_new(const char *database_url, GError **error);
/* Waits for the batch that is being stored, and drops the rest. */
void scg_recorder_free(ScgRecorder *recorder);

/* Takes a job that has its result. */
void scg_recorder_add(ScgRecorder *recorder, ScgJob *job, gint64 now);
/* Whether so much waits that no more work should be started. */
bool scg_recorder_is_full(const ScgRecorder *recorder);
/* Whether a batch is out with the thread. */
bool scg_recorder_is_busy(const ScgRecorder *recorder);

/* Starts a batch if one is due: at once, if no more results are `expected`. Returns when to call
 * again, or G_MAXINT64. */
gint64 scg_recorder_flush(ScgRecorder *recorder, bool expected, gint64 now);
/* Readable when a receipt is ready. */
int scg_recorder_fd(const ScgRecorder *recorder);
/* Waits for the batch that is being stored; NULL if there is none. */
ScgReceipt *scg_recorder_collect(ScgRecorder *recorder, gint64 now);
