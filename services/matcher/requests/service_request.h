/* service_request.h - turns a service's request into work for a worker. */
#pragma once
#include "matcher/workers/job.h"

/* Fills in the rest from its `request`: an EnterImage, a job to run, a Submit or a
 * Rejudge. It leaves `work` NULL if there is nothing to do. */
G_GNUC_WARN_UNUSED_RESULT
bool scg_service_request_prepare(ScgDb *db, ScgServiceRequest *service_request, GError **error);
/* Of a prepared service request: its asker's account, or else the owner of its lab. That owner's
 * work waits, by SCG_ERROR_UNAVAILABLE, while their quota is full; an asker has checked its own. */
G_GNUC_WARN_UNUSED_RESULT
bool scg_service_request_find_payer(ScgDb *db, const ScgServiceRequest *service_request,
                                    gint64 *account, GError **error);
