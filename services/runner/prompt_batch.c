#include "runner/prompt_batch.h"

#include "base/log.h"
#include "runner/jail.h"

/* A slow program gives up its thread after this long, and its answers so far are stored. */
#define BATCH_US G_TIME_SPAN_SECOND

static void prompt_clear(void *data)
{
    ScgBatchPrompt *prompt = data;
    g_free(prompt->id);
    g_free(prompt->text);
    g_free(prompt->answer);
}

ScgPromptBatch *scg_prompt_batch_new(gint64 scholar, gint64 match, ScgBridge *bridge,
                                     const char *const *private_folders)
{
    ScgPromptBatch *batch = g_new(ScgPromptBatch, 1);
    *batch = (ScgPromptBatch){scholar, match, bridge, private_folders,
                              .prompts = g_array_new(false, true, sizeof(ScgBatchPrompt))};
    g_array_set_clear_func(batch->prompts, prompt_clear);
    return batch;
}

void scg_prompt_batch_free(ScgPromptBatch *batch)
{
    g_array_unref(batch->prompts);
    g_free(batch->log);
    g_clear_error(&batch->broken);
    g_free(batch);
}

/* A broken jail looks like a program that crashes at once. An empty jail tells them apart. */
static const char *outcome_of(ScgPromptBatch *batch, const GError *failure)
{
    if (failure->code == SCG_ERROR_TIMEOUT)
        return "timeout";
    if (failure->code != SCG_ERROR_UNAVAILABLE && failure->code != SCG_ERROR_CRASHED)
        return "crashed";
    if (!scg_jail_probe(batch->private_folders, &batch->broken))
        return NULL;
    if (failure->code == SCG_ERROR_CRASHED)
        return "crashed";
    scg_log("could not run a stored program: %s", failure->message);
    return "void";
}

void scg_prompt_batch_work(void *data, const ScgThreadPool *pool)
{
    ScgPromptBatch *batch = data;
    scg_bridge_stop_on(batch->bridge, scg_thread_pool_stop_fd(pool));
    gint64 end = g_get_monotonic_time() + BATCH_US;
    for (guint i = 0; i < batch->prompts->len && (i == 0 || g_get_monotonic_time() < end); i++) {
        ScgBatchPrompt *prompt = &g_array_index(batch->prompts, ScgBatchPrompt, i);
        g_autoptr(GError) error = NULL;
        g_autoptr(json_t) answer =
            scg_bridge_ask(batch->bridge, prompt->text, prompt->id, prompt->time_ms, &error);
        if (scg_thread_pool_is_stopping(pool))
            break;
        prompt->outcome = answer != NULL ? "answered" : outcome_of(batch, error);
        if (batch->broken != NULL)
            break;
        prompt->answer = answer != NULL ? scg_json_text(answer) : NULL;
    }
    batch->log = scg_bridge_take_log(batch->bridge);
}
