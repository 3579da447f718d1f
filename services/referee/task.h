/* task.h - doing one job, from its message to its result. */
#pragma once
#include "game/match.h"
#include "referee/stock.h"

/* Sends the job's result. If it fails it has sent none, and another try may do better. */
G_GNUC_WARN_UNUSED_RESULT
bool scg_task_run(ScgStock *stock, ScgJob *job, GError **error);

/* `text` as valid UTF-8 of bounded length, for the bus. Free it with g_free. */
char *scg_task_reason(const char *text);

/* The rest is for the kinds of task. */

typedef struct {
    ScgStock *stock;
    ScgJob *job;
    const ScgLab *lab;
    GError *broken; /* why the lab's model does not load, if it does not */
    ScgHost host;
    GError *outage;    /* the first time that `host` could not run the lab's code */
    GHashTable *named; /* the hashes of large values that the job names */
    GHashTable *large; /* the large values that the outcome names */
} ScgTask;

/* Adds the blobs that the matcher lacks, and sends `result`; unless there was an outage, which
 * must not count against anyone. */
bool scg_task_finish(ScgTask *task, Scg__Result *result, GError **error);

bool scg_task_match(ScgTask *task, const Scg__MatchTask *message, GError **error);
/* Reports a match that is over. */
bool scg_task_report_match(ScgTask *task, const ScgMatch *match, char *logs[SCG_SEATS],
                           GError **error);
