/* requests.h - what other services ask of a matcher, and the replies. */
#pragma once
#include "matcher/job.h"
#include "service/service.h"

typedef struct ScgRequests ScgRequests;

/* Borrows both. */
ScgRequests *scg_requests_new(ScgService *service, zsock_t *router);
void scg_requests_free(ScgRequests *requests);

/* Takes an envelope that holds a Request. Answers it, or returns the job that must be done first;
 * or does neither if that job is under way. */
ScgJob *scg_requests_handle(ScgRequests *requests, GBytes *peer, Scg__Envelope *envelope);

/* One of these two ends each such job, which stays the caller's. */
void scg_requests_image_stored(ScgRequests *requests, const ScgJob *job);
void scg_requests_image_given_up(ScgRequests *requests, const ScgJob *job, const char *reason);
