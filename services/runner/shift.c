#include "runner/shift.h"

#include "base/log.h"
#include "runner/jail.h"

/* A slow program gives up its thread after this long, and its answers so far are stored. */
#define SHIFT_US G_TIME_SPAN_SECOND

static void prompt_clear(void *data)
{
    ScgShiftPrompt *prompt = data;
    g_free(prompt->id);
    g_free(prompt->text);
    g_free(prompt->answer);
}

ScgShift *scg_shift_new(gint64 scholar, gint64 match, ScgBridge *bridge,
                        const char *const *private_folders)
{
    ScgShift *shift = g_new(ScgShift, 1);
    *shift = (ScgShift){scholar, match, bridge, private_folders,
                        .prompts = g_array_new(false, true, sizeof(ScgShiftPrompt))};
    g_array_set_clear_func(shift->prompts, prompt_clear);
    return shift;
}

void scg_shift_free(ScgShift *shift)
{
    g_array_unref(shift->prompts);
    g_free(shift->log);
    g_clear_error(&shift->broken);
    g_free(shift);
}

/* A jail that fails looks like a program that crashes at once. Trying an empty one tells which. */
static const char *outcome_of(ScgShift *shift, const GError *failure)
{
    if (failure->code == SCG_ERROR_TIMEOUT)
        return "timeout";
    if (failure->code != SCG_ERROR_UNAVAILABLE && failure->code != SCG_ERROR_CRASHED)
        return "crashed";
    if (!scg_jail_probe(shift->private_folders, &shift->broken))
        return NULL;
    if (failure->code == SCG_ERROR_CRASHED)
        return "crashed";
    scg_log("could not run a stored program: %s", failure->message);
    return "void";
}

void scg_shift_work(void *data, const ScgCrew *crew)
{
    ScgShift *shift = data;
    scg_bridge_stop_on(shift->bridge, scg_crew_stop_fd(crew));
    gint64 end = g_get_monotonic_time() + SHIFT_US;
    for (guint i = 0; i < shift->prompts->len && (i == 0 || g_get_monotonic_time() < end); i++) {
        ScgShiftPrompt *prompt = &g_array_index(shift->prompts, ScgShiftPrompt, i);
        g_autoptr(GError) error = NULL;
        g_autoptr(json_t) answer =
            scg_bridge_ask(shift->bridge, prompt->text, prompt->id, prompt->time_ms, &error);
        if (scg_crew_is_stopping(crew))
            break;
        prompt->outcome = answer != NULL ? "answered" : outcome_of(shift, error);
        if (shift->broken != NULL)
            break;
        prompt->answer = answer != NULL ? scg_json_text(answer) : NULL;
    }
    shift->log = scg_bridge_take_log(shift->bridge);
}
