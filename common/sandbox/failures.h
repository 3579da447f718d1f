/* failures.h - calls that lately ran out of time or memory, so that a tournament which repeats one
 * thousands of times pays for it once a minute. Times are monotonic microseconds, passed in. */
#pragma once
#include "sandbox/sandbox.h"

typedef struct ScgFailures ScgFailures;

ScgFailures *scg_failures_new(void);
void scg_failures_free(ScgFailures *failures);

void scg_failures_add(ScgFailures *failures, const ScgHostedSpec *code, ScgValue *call,
                      const GError *error, gint64 now);
/* A copy of the error that this call met, or NULL. */
GError *scg_failures_recall(ScgFailures *failures, const ScgHostedSpec *code, const ScgValue *call,
                            gint64 now);
