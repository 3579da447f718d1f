/* errands.h - turns a service's request into work for a worker. */
#pragma once
#include "matcher/workers/job.h"

/* Fills in an errand that has its request: an EnterImage, a job to run, a Submit or a Rejudge. It
 * leaves `work` NULL if there is nothing to do. */
G_GNUC_WARN_UNUSED_RESULT
bool scg_errand_prepare(ScgDb *db, ScgErrand *errand, GError **error);
/* Of a prepared errand: its asker's account, or else the owner of its lab. That owner's work waits,
 * by SCG_ERROR_UNAVAILABLE, while their quota is full; an asker has checked its own. */
G_GNUC_WARN_UNUSED_RESULT
bool scg_errand_find_payer(ScgDb *db, const ScgErrand *errand, gint64 *account, GError **error);
