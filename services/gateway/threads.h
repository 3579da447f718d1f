/* threads.h - work for suspended requests, on threads beside the loop. */
#pragma once
#include "gateway/request.h"

ScgThreads *scg_threads_new(int count);
/* Waits for the work that has begun, and refuses and resumes the requests whose work has not. */
void scg_threads_free(ScgThreads *threads);

/* Readable when scg_threads_run has something to do. */
int scg_threads_fd(const ScgThreads *threads);
/* It may resume requests: run the HTTP server next. */
void scg_threads_run(ScgThreads *threads);

typedef bool (*ScgJobStep)(ScgRequest *request, void *data, GError **error);

typedef struct {
    ScgJobStep work;   /* on a thread */
    ScgJobStep finish; /* then on the loop, if `work` succeeded; or NULL */
    void *data;
    GDestroyNotify free_data; /* or NULL */
} ScgThreadJob;

/* Takes the job's data, and suspends the request until the job has set its response or failed.
 * Refuses if too many wait. */
bool scg_threads_start(ScgThreads *threads, ScgRequest *request, ScgThreadJob job, GError **error);
