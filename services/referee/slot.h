/* slot.h - a thread that does one job at a time. */
#pragma once
#include "referee/job_queue.h"

/* A child that has been idle for this many seconds is ended; an idle slot empties its caches. */
enum { SCG_SLOT_REST_S = 15 };

/* Does jobs until the queue is closed. */
typedef void (*ScgSlotWork)(ScgJobQueue *queue, void *data);

/* A referee's ScgSlotWork; it has no use for `data`. */
void scg_slot_referee(ScgJobQueue *queue, void *data);

GThread *scg_slot_start(ScgJobQueue *queue, ScgSlotWork work, void *data);

/* Sends `error` as the job's result, and logs it if the job was still wanted. */
void scg_slot_report_failure(ScgSlotJob *job, const GError *error);
