#include "gateway/accounts/passwords.h"

#include "gateway/http/handlers.h"

#include <sodium.h>

enum { MIN_CHARACTERS = 8, MAX_BYTES = 1024 };

typedef struct {
    ScgPasswordHandler then;
    char *given;
    char *stored;
    char *chosen;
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

static bool finish_job(ScgRequest *request, void *data, GError **error)
{
    Job *job = data;
    return job->then(request, &(ScgPasswordResult){job->right, job->stored, job->hash}, error);
}

static void clear_job(void *data)
{
    Job *job = data;
    g_free(job->given);
    g_free(job->stored);
    g_free(job->chosen);
}

static void release_job(void *job)
{
    g_atomic_rc_box_release_full(job, clear_job);
}

static bool work_on_job(ScgRequest *request, void *job, GError **error)
{
    if (!compute(job))
        return scg_fail(error, SCG_ERROR_UNAVAILABLE,
                        "the password could not be checked; try again");
    scg_handlers_start(request,
                       (ScgThreadJob){finish_job, g_atomic_rc_box_acquire(job), release_job});
    return true;
}

/* An accent may be typed as one character or as two. */
static char *normalised(const char *password)
{
    return password != NULL ? g_utf8_normalize(password, -1, G_NORMALIZE_NFKC) : NULL;
}

bool scg_passwords_work(ScgRequest *request, ScgPasswordWork work, ScgPasswordHandler then,
                        GError **error)
{
    if (work.chosen != NULL && g_utf8_strlen(work.chosen, -1) < MIN_CHARACTERS)
        return scg_fail(error, SCG_ERROR_INVALID, "a password needs at least %d characters",
                        MIN_CHARACTERS);
    if ((work.chosen != NULL && strlen(work.chosen) > MAX_BYTES) ||
        (work.given != NULL && strlen(work.given) > MAX_BYTES))
        return scg_fail(error, SCG_ERROR_LIMIT, "the password is past the limit of %d bytes",
                        MAX_BYTES);
    Job *job = g_atomic_rc_box_new(Job);
    *job = (Job){.then = then,
                 .given = normalised(work.given),
                 .stored = g_strdup(work.stored),
                 .chosen = normalised(work.chosen)};
    scg_threads_start(request->gateway->password_threads, request,
                      (ScgThreadJob){work_on_job, job, release_job});
    return true;
}
