/* threads.h - work for suspended requests, on threads beside the loop. Parties (usage.h) take
 * turns, and none gets more than a few threads, so that one's long work delays only its own. */
#pragma once
#include "gateway/http/request.h"

/* Of the `count` threads, `reserved` go only to accounts that have no work on any. They
 * run at `niceness`, as in nice(1). */
ScgThreads *scg_threads_new(int count, int reserved, int niceness);
/* Waits for the work that has begun, and refuses the rest, and all that comes later. */
void scg_threads_stop(ScgThreads *threads);
void scg_threads_free(ScgThreads *threads);

/* Readable when work has ended. */
int scg_threads_fd(const ScgThreads *threads);
/* Call it at least once a second. It may resume requests: run the HTTP server next. */
void scg_threads_run(ScgThreads *threads);

typedef struct {
    /* Sets the response, or the request's next step, or fails. */
    bool (*work)(ScgRequest *request, void *data, GError **error);
    void *data;
    GDestroyNotify free_data; /* or NULL */
} ScgThreadJob;

/* Makes the job the request's next step (scg_request_then), and takes its data. */
void scg_threads_start(ScgThreads *threads, ScgRequest *request, ScgThreadJob job);
