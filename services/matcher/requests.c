#include "matcher/requests.h"

#include "base/log.h"
#include "matcher/start.h"
#include "matcher/verify.h"
#include "matcher/workforce.h"

enum { MAX_IMAGES = 512 };

struct ScgRequests {
    ScgService *service;
    zsock_t *router;
    GPtrArray *images; /* the jobs that are under way, borrowed */
};

ScgRequests *scg_requests_new(ScgService *service, zsock_t *router)
{
    ScgRequests *requests = g_new(ScgRequests, 1);
    *requests = (ScgRequests){service, router, g_ptr_array_new()};
    return requests;
}

void scg_requests_free(ScgRequests *requests)
{
    g_ptr_array_unref(requests->images);
    g_free(requests);
}

static void send_reply(const ScgRequests *requests, GBytes *peer, const Scg__Request *request,
                       Scg__Reply *reply)
{
    reply->id = request->id;
    Scg__Envelope envelope = SCG__ENVELOPE__INIT;
    envelope.body_case = SCG__ENVELOPE__BODY_REPLY;
    envelope.reply = reply;
    scg_bus_send(requests->router, peer, &envelope);
}

static void send_failure(const ScgRequests *requests, GBytes *peer, const Scg__Request *request,
                         const char *message, bool retry)
{
    Scg__Failure failure = SCG__FAILURE__INIT;
    failure.message = (char *)message;
    failure.retry = retry;
    Scg__Reply reply = SCG__REPLY__INIT;
    reply.outcome_case = SCG__REPLY__OUTCOME_FAILURE;
    reply.failure = &failure;
    send_reply(requests, peer, request, &reply);
}

static bool start_tournament(const ScgRequests *requests, GBytes *peer, const Scg__Request *request,
                             GError **error)
{
    gint64 id = 0;
    if (!scg_tournament_start(scg_service_db(requests->service), request->start_tournament, &id,
                              error))
        return false;
    scg_log("tournament %s has started", SCG_INT(id));
    Scg__Reply reply = SCG__REPLY__INIT;
    reply.outcome_case = SCG__REPLY__OUTCOME_TOURNAMENT_ID;
    reply.tournament_id = (guint32)id;
    send_reply(requests, peer, request, &reply);
    scg_service_hint(requests->service, SCG__HINT__TOPIC__TOPIC_TOURNAMENTS,
                     request->start_tournament->lab_id);
    return true;
}

static bool is_under_way(const ScgRequests *requests, GBytes *peer, const Scg__Request *request)
{
    for (guint i = 0; i < requests->images->len; i++) {
        const ScgJob *job = requests->images->pdata[i];
        if (job->request->request->id == request->id && g_bytes_equal(job->asker, peer))
            return true;
    }
    return false;
}

/* Free it with g_free. */
static char *read_target_lab(const ScgRequests *requests, const Scg__EnterImage *asked,
                             GError **error)
{
    if (asked->task == NULL || !scg_is_hex(asked->metalab, sizeof(ScgHash) - 1))
        return scg_fail_null(error, SCG_ERROR_INVALID, "an image needs a meta-lab and a task");
    if (requests->images->len >= MAX_IMAGES)
        return scg_fail_null(error, SCG_ERROR_UNAVAILABLE, "%d images are already waiting",
                             MAX_IMAGES);
    g_autoptr(PGresult) rows =
        scg_db_query(scg_service_db(requests->service), "SELECT name FROM lab WHERE id = $1",
                     SCG_ARGS(SCG_INT(asked->target_lab_id)), error);
    if (rows == NULL)
        return NULL;
    if (PQntuples(rows) == 0)
        return scg_fail_null(error, SCG_ERROR_NOT_FOUND, "there is no lab %u",
                             asked->target_lab_id);
    return g_strdup(scg_db_text(rows, 0, 0));
}

ScgJob *scg_requests_handle(ScgRequests *requests, GBytes *peer, Scg__Envelope *envelope)
{
    g_autoptr(Scg__Envelope) owned = envelope;
    const Scg__Request *request = envelope->request;
    g_autoptr(GError) error = NULL;
    g_autofree char *target_lab = NULL;
    if (request->action_case == SCG__REQUEST__ACTION_START_TOURNAMENT)
        start_tournament(requests, peer, request, &error);
    else if (request->action_case != SCG__REQUEST__ACTION_ENTER_IMAGE)
        (void)scg_fail(&error, SCG_ERROR_INVALID, "this matcher does not know the request");
    else if (!is_under_way(requests, peer, request))
        target_lab = read_target_lab(requests, request->enter_image, &error);

    if (error != NULL)
        send_failure(requests, peer, request, error->message, error->code == SCG_ERROR_UNAVAILABLE);
    if (target_lab == NULL)
        return NULL;
    ScgJob *job = scg_job_new_image(g_steal_pointer(&owned), peer, target_lab);
    g_ptr_array_add(requests->images, job);
    return job;
}

static void send_image(const ScgRequests *requests, const ScgJob *job, Scg__ImageResult *image)
{
    Scg__Reply reply = SCG__REPLY__INIT;
    reply.outcome_case = SCG__REPLY__OUTCOME_IMAGE;
    reply.image = image;
    send_reply(requests, job->asker, job->request->request, &reply);
}

void scg_requests_image_stored(ScgRequests *requests, const ScgJob *job)
{
    g_ptr_array_remove_fast(requests->images, (void *)job);
    send_image(requests, job, job->result->result->image);
}

void scg_requests_image_given_up(ScgRequests *requests, const ScgJob *job, const char *reason)
{
    g_ptr_array_remove_fast(requests->images, (void *)job);
    if (job->kills < SCG_MAX_KILLS) {
        send_failure(requests, job->asker, job->request->request, reason, true);
        return;
    }
    /* Asking again would only kill more workers. */
    Scg__ImageResult image = SCG__IMAGE_RESULT__INIT;
    image.outcome_case = SCG__IMAGE_RESULT__OUTCOME_ERROR;
    image.error = (char *)reason;
    send_image(requests, job, &image);
}
