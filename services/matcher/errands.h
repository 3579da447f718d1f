/* errands.h - turns a service's request into work for a worker. */
#pragma once
#include "matcher/job.h"

/* Fills in an errand that has its request: an EnterImage, a job to run, a Submit or a Rejudge. It
 * leaves `work` NULL if there is nothing to do. */
G_GNUC_WARN_UNUSED_RESULT
bool scg_errand_prepare(ScgDb *db, ScgErrand *errand, GError **error);
