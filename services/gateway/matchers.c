#include "gateway/matchers.h"

#include "gateway/handlers.h"
#include "gateway/http.h"

enum { PATIENCE_S = 10, REPEAT_MS = 1000, UNSENT_REPEAT_MS = 50, REFUSED_REPEAT_MS = 250 };

typedef struct {
    ScgRequest *request;
    Scg__Request *message;
    ScgReplyHandler on_reply;
    gint64 send_at;
    gint64 deadline;
    char *last_failure;
    Scg__Envelope *answer;
} Question;

struct ScgMatchers {
    zsock_t *socket;
    GQueue questions;
    guint64 last_id;
};

ScgMatchers *scg_matchers_new(ScgService *service)
{
    ScgMatchers *matchers = g_new0(ScgMatchers, 1);
    matchers->socket = scg_service_matcher_socket(service);
    return matchers;
}

static void question_free(void *data)
{
    Question *question = data;
    scg__request__free_unpacked(question->message, NULL);
    g_clear_pointer(&question->answer, scg_envelope_free);
    g_free(question->last_failure);
    g_free(question);
}

static void give_up(ScgMatchers *matchers, Question *question, const GError *error)
{
    scg_reply_error(question->request, error);
    scg_request_proceed(question->request);
    g_queue_remove(&matchers->questions, question);
    question_free(question);
}

void scg_matchers_free(ScgMatchers *matchers)
{
    g_autoptr(GError) error = NULL;
    scg_fail(&error, SCG_ERROR_UNAVAILABLE, "the gateway is stopping; try again");
    while (matchers->questions.head != NULL)
        give_up(matchers, matchers->questions.head->data, error);
    g_free(matchers);
}

static void add_question(ScgRequest *request, void *data)
{
    ScgMatchers *matchers = request->gateway->matchers;
    Question *question = data;
    question->message->id = ++matchers->last_id;
    g_queue_push_tail(&matchers->questions, question);
}

void scg_matchers_ask(ScgRequest *request, const Scg__Request *question, ScgReplyHandler on_reply)
{
    /* protobuf-c has no other way to copy a message. */
    g_autofree guint8 *packed = g_malloc(scg__request__get_packed_size(question));
    size_t size = scg__request__pack(question, packed);
    Question *kept = g_new(Question, 1);
    *kept = (Question){.request = request,
                       .message = scg__request__unpack(NULL, size, packed),
                       .on_reply = on_reply,
                       .deadline = g_get_monotonic_time() + PATIENCE_S * G_TIME_SPAN_SECOND};
    scg_request_then(request, add_question, kept);
}

void scg_matchers_run_job(ScgRequest *request, Scg__Job *job, ScgReplyHandler on_reply)
{
    Scg__Request question = SCG__REQUEST__INIT;
    question.action_case = SCG__REQUEST__ACTION_RUN_JOB;
    question.run_job = job;
    scg_matchers_ask(request, &question, on_reply);
}

static bool use_reply(ScgRequest *request, void *data, GError **error)
{
    const Question *question = data;
    const Scg__Reply *reply = question->answer->reply;
    return reply->outcome_case == SCG__REPLY__OUTCOME_FAILURE
               ? scg_fail(error, SCG_ERROR_CONFLICT, "%s", reply->failure->message)
               : question->on_reply(request, reply, error);
}

/* Takes the envelope if its reply ends a question. */
static void take_reply(ScgMatchers *matchers, Scg__Envelope **envelope, gint64 now)
{
    const Scg__Reply *reply = (*envelope)->reply;
    GList *link = matchers->questions.head;
    while (link != NULL && ((Question *)link->data)->message->id != reply->id)
        link = link->next;
    if (link == NULL)
        return; /* the answer to a repeat */
    Question *question = link->data;
    if (reply->outcome_case == SCG__REPLY__OUTCOME_FAILURE && reply->failure->retry) {
        g_free(question->last_failure);
        question->last_failure = g_strdup(reply->failure->message);
        question->send_at = now + REFUSED_REPEAT_MS * G_TIME_SPAN_MILLISECOND;
        return;
    }
    g_queue_delete_link(&matchers->questions, link);
    question->answer = g_steal_pointer(envelope);
    scg_handlers_start(question->request, (ScgThreadJob){use_reply, question, question_free});
    scg_request_proceed(question->request);
}

static void pursue(ScgMatchers *matchers, Question *question, gint64 now)
{
    if (now >= question->deadline) {
        g_autoptr(GError) error = NULL;
        scg_fail(&error, SCG_ERROR_UNAVAILABLE, "no matcher did this within %d seconds; %s",
                 PATIENCE_S,
                 question->last_failure != NULL ? question->last_failure
                                                : "`scg status` shows whether one is running");
        give_up(matchers, question, error);
    } else if (now >= question->send_at) {
        Scg__Envelope envelope = SCG__ENVELOPE__INIT;
        envelope.body_case = SCG__ENVELOPE__BODY_REQUEST;
        envelope.request = question->message;
        bool sent = scg_bus_send(matchers->socket, NULL, &envelope);
        question->send_at = now + (sent ? REPEAT_MS : UNSENT_REPEAT_MS) * G_TIME_SPAN_MILLISECOND;
    }
}

void scg_matchers_run(ScgMatchers *matchers)
{
    gint64 now = g_get_monotonic_time();
    for (Scg__Envelope *envelope; (envelope = scg_bus_receive(matchers->socket, NULL));) {
        if (envelope->body_case == SCG__ENVELOPE__BODY_REPLY)
            take_reply(matchers, &envelope, now);
        g_clear_pointer(&envelope, scg_envelope_free);
    }
    for (GList *link = matchers->questions.head; link != NULL;) {
        Question *question = link->data;
        link = link->next;
        pursue(matchers, question, now);
    }
}

long scg_matchers_timeout(const ScgMatchers *matchers)
{
    if (matchers->questions.head == NULL)
        return -1;
    gint64 due = G_MAXINT64;
    for (const GList *link = matchers->questions.head; link != NULL; link = link->next) {
        const Question *question = link->data;
        due = MIN(due, MIN(question->send_at, question->deadline));
    }
    return MAX(0, (due - g_get_monotonic_time() + 999) / 1000);
}
