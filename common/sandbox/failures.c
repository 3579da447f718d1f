#include "sandbox/failures.h"

#include "base/hash.h"

#include <string.h>

#define CAPACITY 256
#define LIFETIME_US G_TIME_SPAN_MINUTE

typedef struct {
    ScgHash code;
    ScgValue *call;
    guint64 call_hash;
    GError *error;
    gint64 time;
} Failure;

struct ScgFailures {
    GQueue recent; /* the newest first */
};

static void failure_free(void *data)
{
    Failure *failure = data;
    scg_value_unref(failure->call);
    g_error_free(failure->error);
    g_free(failure);
}

ScgFailures *scg_failures_new(void)
{
    return g_new0(ScgFailures, 1);
}

void scg_failures_free(ScgFailures *failures)
{
    g_queue_clear_full(&failures->recent, failure_free);
    g_free(failures);
}

/* The limits are part of it: the same call may succeed once the owner has raised them. */
static ScgHash code_hash(const ScgHostedSpec *code)
{
    g_autofree char *text =
        g_strdup_printf("%s\n%" G_GINT64_FORMAT " %" G_GINT64_FORMAT "\n%s", code->identity,
                        code->time_ms, code->memory_mb, code->source);
    return scg_hash(text, strlen(text));
}

void scg_failures_add(ScgFailures *failures, const ScgHostedSpec *code, ScgValue *call,
                      const GError *error, gint64 now)
{
    if (failures->recent.length == CAPACITY)
        failure_free(g_queue_pop_tail(&failures->recent));
    Failure *failure = g_new(Failure, 1);
    *failure = (Failure){code_hash(code), scg_value_ref(call), scg_value_hash(call),
                         g_error_copy(error), now};
    g_queue_push_head(&failures->recent, failure);
}

GError *scg_failures_recall(ScgFailures *failures, const ScgHostedSpec *code, const ScgValue *call,
                            gint64 now)
{
    const Failure *oldest = NULL;
    while ((oldest = g_queue_peek_tail(&failures->recent)) != NULL &&
           now - oldest->time >= LIFETIME_US)
        failure_free(g_queue_pop_tail(&failures->recent));
    if (oldest == NULL)
        return NULL;

    guint64 call_hash = scg_value_hash(call);
    for (GList *link = failures->recent.head; link != NULL; link = link->next) {
        const Failure *failure = link->data;
        if (failure->call_hash == call_hash && scg_value_equal(failure->call, call) &&
            strcmp(failure->code.text, code_hash(code).text) == 0)
            return g_error_copy(failure->error);
    }
    return NULL;
}
