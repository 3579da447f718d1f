#include "gateway/passwords.h"

#include "gateway/http.h"

#include <sodium.h>
#include <sys/eventfd.h>

enum { THREADS = 2, MAX_WAITING = 500, MIN_CHARACTERS = 8, MAX_BYTES = 1024 };

struct ScgPasswords {
    GThreadPool *pool;
    GAsyncQueue *done;
    int fd;
    gint stopping;
};

/* A thread has it from the push to the pool until the push to `done`, and never reads `request`. */
typedef struct {
    ScgRequest *request;
    ScgPasswordHandler then;
    char *given;
    char *stored;
    char *chosen;
    bool finished;
    bool right;
    char hash[crypto_pwhash_STRBYTES];
} Job;

static bool hash_password(Job *job, const char *password)
{
    return crypto_pwhash_str_alg(
               job->hash, password, strlen(password), crypto_pwhash_OPSLIMIT_INTERACTIVE,
               crypto_pwhash_MEMLIMIT_INTERACTIVE, crypto_pwhash_ALG_ARGON2ID13) == 0;
}

static bool compute(Job *job)
{
    if (job->given != NULL && job->stored == NULL)
        return hash_password(job, job->given);
    job->right = job->given == NULL ||
                 crypto_pwhash_str_verify(job->stored, job->given, strlen(job->given)) == 0;
    return !job->right || job->chosen == NULL || hash_password(job, job->chosen);
}

static void run_job(void *data, void *owner)
{
    Job *job = data;
    ScgPasswords *passwords = owner;
    job->finished = !g_atomic_int_get(&passwords->stopping) && compute(job);
    g_async_queue_push(passwords->done, job);
    eventfd_write(passwords->fd, 1);
}

ScgPasswords *scg_passwords_new(void)
{
    ScgPasswords *passwords = g_new0(ScgPasswords, 1);
    passwords->done = g_async_queue_new();
    passwords->fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    passwords->pool = g_thread_pool_new(run_job, passwords, THREADS, false, NULL);
    return passwords;
}

void scg_passwords_free(ScgPasswords *passwords)
{
    g_atomic_int_set(&passwords->stopping, true);
    g_thread_pool_free(passwords->pool, false, true);
    scg_passwords_run(passwords);
    g_async_queue_unref(passwords->done);
    close(passwords->fd);
    g_free(passwords);
}

int scg_passwords_fd(const ScgPasswords *passwords)
{
    return passwords->fd;
}

static void finish(Job *job)
{
    g_autoptr(GError) error = NULL;
    if (job->finished)
        job->then(job->request, &(ScgPasswordResult){job->right, job->stored, job->hash}, &error);
    else
        scg_fail(&error, SCG_ERROR_UNAVAILABLE, "the password could not be checked; try again");
    if (error != NULL)
        scg_reply_error(job->request, error);
    scg_request_resume(job->request);
    g_free(job->given);
    g_free(job->stored);
    g_free(job->chosen);
    g_free(job);
}

void scg_passwords_run(ScgPasswords *passwords)
{
    eventfd_t count;
    eventfd_read(passwords->fd, &count);
    for (Job *job; (job = g_async_queue_try_pop(passwords->done)) != NULL;)
        finish(job);
}

/* An accent may be typed as one character or as two. */
static char *normalised(const char *password)
{
    return password != NULL ? g_utf8_normalize(password, -1, G_NORMALIZE_NFKC) : NULL;
}

bool scg_passwords_work(ScgRequest *request, ScgPasswordWork work, ScgPasswordHandler then,
                        GError **error)
{
    ScgPasswords *passwords = request->gateway->passwords;
    if (work.chosen != NULL && g_utf8_strlen(work.chosen, -1) < MIN_CHARACTERS)
        return scg_fail(error, SCG_ERROR_INVALID, "a password needs at least %d characters",
                        MIN_CHARACTERS);
    if ((work.chosen != NULL && strlen(work.chosen) > MAX_BYTES) ||
        (work.given != NULL && strlen(work.given) > MAX_BYTES))
        return scg_fail(error, SCG_ERROR_LIMIT, "the password is past the limit of %d bytes",
                        MAX_BYTES);
    if (g_thread_pool_unprocessed(passwords->pool) >= MAX_WAITING)
        return scg_fail(error, SCG_ERROR_UNAVAILABLE,
                        "the limit of %d waiting passwords is reached; try again soon",
                        MAX_WAITING);
    Job *job = g_new(Job, 1);
    *job = (Job){.request = request,
                 .then = then,
                 .given = normalised(work.given),
                 .stored = g_strdup(work.stored),
                 .chosen = normalised(work.chosen)};
    scg_request_suspend(request);
    g_thread_pool_push(passwords->pool, job, NULL);
    return true;
}
