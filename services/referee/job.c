#include "referee/job.h"

#include "base/cache.h"

#include <sys/eventfd.h>

enum { BLOB_CACHE_BYTES = 32 << 20, RESTING_BLOB_BYTES = 512 << 10, HASH_DIGITS = 64 };

struct ScgDesk {
    GMutex lock; /* of all below, and of what changes in a job */
    GCond has_job;
    GQueue jobs;
    GQueue letters;
    int letters_fd;
    ScgCache *blobs;
    bool closed;
};

struct ScgJob {
    ScgDesk *desk;
    Scg__Envelope *envelope;
    void *origin; /* the bus thread's */
    _Atomic bool is_unwanted;
    gint64 came_at;
    Scg__SeatCost costs[2];
    GCond changed;
    bool answered;
    GBytes *blob;
    Scg__Envelope *reply;
    guint64 calls;
};

static void job_clear(gpointer data)
{
    ScgJob *job = data;
    g_clear_pointer(&job->blob, g_bytes_unref);
    g_clear_pointer(&job->reply, scg_envelope_free);
    g_cond_clear(&job->changed);
    scg_envelope_free(job->envelope);
}

void scg_job_unref(ScgJob *job)
{
    g_atomic_rc_box_release_full(job, job_clear);
}

const Scg__Job *scg_job_message(const ScgJob *job)
{
    return job->envelope->job;
}

void scg_letter_free(ScgLetter *letter)
{
    scg_job_unref(letter->job);
    g_bytes_unref(letter->frame);
    g_free(letter->hash);
    g_free(letter);
}

ScgDesk *scg_desk_new(void)
{
    ScgDesk *desk = g_new0(ScgDesk, 1);
    g_mutex_init(&desk->lock);
    g_cond_init(&desk->has_job);
    desk->letters_fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    if (desk->letters_fd < 0)
        g_error("could not make an eventfd: %s", g_strerror(errno));
    desk->blobs = scg_cache_new(BLOB_CACHE_BYTES, (GDestroyNotify)g_bytes_unref);
    return desk;
}

void scg_desk_free(ScgDesk *desk)
{
    g_queue_clear_full(&desk->jobs, (GDestroyNotify)scg_job_unref);
    g_queue_clear_full(&desk->letters, (GDestroyNotify)scg_letter_free);
    scg_cache_free(desk->blobs);
    close(desk->letters_fd);
    g_cond_clear(&desk->has_job);
    g_mutex_clear(&desk->lock);
    g_free(desk);
}

/* Holds the desk's lock until the end of the block. */
#define LOCK(desk) g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&(desk)->lock)

ScgJob *scg_desk_add_job(ScgDesk *desk, Scg__Envelope *envelope, void *origin)
{
    ScgJob *job = g_atomic_rc_box_new0(ScgJob);
    job->desk = desk;
    job->envelope = envelope;
    job->origin = origin;
    job->came_at = g_get_monotonic_time();
    scg__seat_cost__init(&job->costs[0]);
    scg__seat_cost__init(&job->costs[1]);
    g_cond_init(&job->changed);
    LOCK(desk);
    g_queue_push_tail(&desk->jobs, g_atomic_rc_box_acquire(job));
    g_cond_signal(&desk->has_job);
    return job;
}

void *scg_job_origin(const ScgJob *job)
{
    return job->origin;
}

void scg_job_cancel(ScgJob *job)
{
    LOCK(job->desk);
    job->is_unwanted = true;
    g_cond_signal(&job->changed);
}

void scg_job_abandon(ScgJob *job)
{
    job->origin = NULL;
    scg_job_cancel(job);
}

bool scg_desk_is_stuck(ScgDesk *desk, gint64 now)
{
    LOCK(desk);
    const ScgJob *next = g_queue_peek_head(&desk->jobs);
    return next != NULL && now - next->came_at >= G_TIME_SPAN_SECOND;
}

int scg_desk_letters_fd(const ScgDesk *desk)
{
    return desk->letters_fd;
}

ScgLetter *scg_desk_next_letter(ScgDesk *desk)
{
    LOCK(desk);
    ScgLetter *letter = g_queue_pop_head(&desk->letters);
    eventfd_t ignored = 0;
    if (letter == NULL)
        eventfd_read(desk->letters_fd, &ignored);
    return letter;
}

void scg_desk_keep_blob(ScgDesk *desk, const char *hash, GBytes *body)
{
    LOCK(desk);
    scg_cache_put(desk->blobs, hash, g_bytes_ref(body), g_bytes_get_size(body));
}

void scg_desk_rest(ScgDesk *desk)
{
    LOCK(desk);
    scg_cache_shrink(desk->blobs, RESTING_BLOB_BYTES);
}

static void deliver(ScgJob *job, GBytes *blob, Scg__Envelope *reply)
{
    LOCK(job->desk);
    job->blob = blob;
    job->reply = reply;
    job->answered = true;
    g_cond_signal(&job->changed);
}

void scg_job_deliver_blob(ScgJob *job, GBytes *body)
{
    deliver(job, body != NULL ? g_bytes_ref(body) : NULL, NULL);
}

void scg_job_deliver_reply(ScgJob *job, Scg__Envelope *envelope)
{
    deliver(job, NULL, envelope);
}

void scg_desk_close(ScgDesk *desk)
{
    LOCK(desk);
    desk->closed = true;
    g_cond_broadcast(&desk->has_job);
}

bool scg_desk_is_closed(ScgDesk *desk)
{
    LOCK(desk);
    return desk->closed;
}

ScgJob *scg_desk_next_job(ScgDesk *desk, gint64 timeout_us)
{
    gint64 deadline = g_get_monotonic_time() + timeout_us;
    LOCK(desk);
    while (!desk->closed && g_queue_is_empty(&desk->jobs))
        if (!g_cond_wait_until(&desk->has_job, &desk->lock, deadline))
            break;
    return desk->closed ? NULL : g_queue_pop_head(&desk->jobs);
}

bool scg_job_is_wanted(ScgJob *job, GError **error)
{
    return !job->is_unwanted || scg_fail(error, SCG_ERROR_UNAVAILABLE, "the job was cancelled");
}

bool scg_job_is_unwanted(void *job)
{
    return ((ScgJob *)job)->is_unwanted;
}

static void post(ScgJob *job, Scg__Envelope *envelope, ScgLetter letter)
{
    envelope->version = SCG_BUS_VERSION;
    size_t size = scg__envelope__get_packed_size(envelope);
    guint8 *frame = g_malloc(size);
    scg__envelope__pack(envelope, frame);
    letter.job = g_atomic_rc_box_acquire(job);
    letter.frame = g_bytes_new_take(frame, size);

    ScgDesk *desk = job->desk;
    g_mutex_lock(&desk->lock);
    g_queue_push_tail(&desk->letters, g_memdup2(&letter, sizeof letter));
    g_mutex_unlock(&desk->lock);
    eventfd_write(desk->letters_fd, 1);
}

static bool await_answer(ScgJob *job, GError **error)
{
    g_mutex_lock(&job->desk->lock);
    while (!job->answered && !job->is_unwanted)
        g_cond_wait(&job->changed, &job->desk->lock);
    job->answered = false;
    g_mutex_unlock(&job->desk->lock);
    return scg_job_is_wanted(job, error);
}

static GBytes *kept_blob(ScgDesk *desk, const char *hash)
{
    LOCK(desk);
    GBytes *body = scg_cache_get(desk->blobs, hash);
    return body != NULL ? g_bytes_ref(body) : NULL;
}

GBytes *scg_job_fetch_blob(ScgJob *job, const char *hash, GError **error)
{
    GBytes *kept = kept_blob(job->desk, hash);
    if (kept != NULL)
        return kept;
    if (strspn(hash, "0123456789abcdef") != HASH_DIGITS || hash[HASH_DIGITS] != '\0')
        return scg_fail_null(error, SCG_ERROR_UNAVAILABLE, "\"%.80s\" is not a blob's hash", hash);

    Scg__BlobRequest request = SCG__BLOB_REQUEST__INIT;
    request.hash = (char *)hash;
    Scg__Envelope envelope = SCG__ENVELOPE__INIT;
    envelope.body_case = SCG__ENVELOPE__BODY_BLOB_REQUEST;
    envelope.blob_request = &request;
    post(job, &envelope, (ScgLetter){.kind = SCG_LETTER_BLOB_REQUEST, .hash = g_strdup(hash)});
    if (!await_answer(job, error))
        return NULL;
    if (job->blob == NULL)
        return scg_fail_null(error, SCG_ERROR_UNAVAILABLE,
                             "the matcher has no blob with the hash %s", hash);
    return g_steal_pointer(&job->blob);
}

Scg__Envelope *scg_job_fetch_held(ScgJob *job, const char *const *claim_ids, size_t count,
                                  GError **error)
{
    Scg__HeldRequest request = SCG__HELD_REQUEST__INIT;
    request.job = scg_job_message(job)->id;
    request.claims = (char **)claim_ids;
    request.n_claims = count;
    Scg__Envelope envelope = SCG__ENVELOPE__INIT;
    envelope.body_case = SCG__ENVELOPE__BODY_HELD_REQUEST;
    envelope.held_request = &request;
    post(job, &envelope, (ScgLetter){.kind = SCG_LETTER_HELD_REQUEST});
    return await_answer(job, error) ? g_steal_pointer(&job->reply) : NULL;
}

Scg__Envelope *scg_job_call(ScgJob *job, Scg__CallTask *call, GError **error)
{
    Scg__CallRequest request = SCG__CALL_REQUEST__INIT;
    request.job = scg_job_message(job)->id;
    request.number = ++job->calls;
    request.call = call;
    Scg__Envelope envelope = SCG__ENVELOPE__INIT;
    envelope.body_case = SCG__ENVELOPE__BODY_CALL_REQUEST;
    envelope.call_request = &request;
    post(job, &envelope, (ScgLetter){.kind = SCG_LETTER_CALL_REQUEST, .number = request.number});
    return await_answer(job, error) ? g_steal_pointer(&job->reply) : NULL;
}

Scg__SeatCost *scg_job_seat_cost(ScgJob *job, int seat)
{
    return &job->costs[seat];
}

void scg_job_finish(ScgJob *job, Scg__Result *result)
{
    Scg__SeatCost *costs[] = {&job->costs[0], &job->costs[1]};
    Scg__Result sent = *result;
    sent.job = scg_job_message(job)->id;
    sent.seats = costs;
    sent.n_seats = scg_job_message(job)->task_case == SCG__JOB__TASK_MATCH ? 2 : 0;
    Scg__Envelope envelope = SCG__ENVELOPE__INIT;
    envelope.body_case = SCG__ENVELOPE__BODY_RESULT;
    envelope.result = &sent;
    bool is_match = result->outcome_case == SCG__RESULT__OUTCOME_MATCH;
    post(job, &envelope,
         (ScgLetter){.kind = SCG_LETTER_RESULT, .games = is_match ? result->match->n_games : 0});
}
