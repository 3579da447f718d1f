#include "runner/shift.h"

#include "base/log.h"
#include "runner/jail.h"

#include <sys/eventfd.h>
#include <unistd.h>

/* A slow program gives up its thread after this long, and its answers so far are stored. */
#define SHIFT_US G_TIME_SPAN_SECOND

struct ScgCrew {
    GThreadPool *threads;
    GAsyncQueue *ended;
    int ended_fd;
    int stop_fd;
    gint stopping;
    const char *const *private_folders;
};

static void prompt_clear(void *data)
{
    ScgShiftPrompt *prompt = data;
    g_free(prompt->id);
    g_free(prompt->text);
    g_free(prompt->answer);
}

ScgShift *scg_shift_new(gint64 scholar, gint64 match, ScgBridge *bridge)
{
    ScgShift *shift = g_new(ScgShift, 1);
    *shift =
        (ScgShift){scholar, match, bridge, g_array_new(false, true, sizeof(ScgShiftPrompt)), NULL};
    g_array_set_clear_func(shift->prompts, prompt_clear);
    return shift;
}

void scg_shift_free(ScgShift *shift)
{
    g_array_unref(shift->prompts);
    g_free(shift->log);
    g_free(shift);
}

/* A jail that fails looks like a program that crashes at once. Trying an empty one tells which. */
static const char *outcome_of(const ScgCrew *crew, const GError *failure)
{
    if (failure->code == SCG_ERROR_TIMEOUT)
        return "timeout";
    g_autoptr(GError) ours = NULL;
    if (failure->code != SCG_ERROR_UNAVAILABLE &&
        (failure->code != SCG_ERROR_CRASHED || scg_jail_probe(crew->private_folders, &ours)))
        return "crashed";
    scg_log("could not run a stored program: %s", (ours != NULL ? ours : failure)->message);
    return "void";
}

static void work(void *data, void *crew_data)
{
    ScgShift *shift = data;
    ScgCrew *crew = crew_data;
    scg_bridge_stop_on(shift->bridge, crew->stop_fd);
    gint64 end = g_get_monotonic_time() + SHIFT_US;
    for (guint i = 0; i < shift->prompts->len && (i == 0 || g_get_monotonic_time() < end); i++) {
        ScgShiftPrompt *prompt = &g_array_index(shift->prompts, ScgShiftPrompt, i);
        g_autoptr(GError) error = NULL;
        g_autoptr(json_t) answer =
            scg_bridge_ask(shift->bridge, prompt->text, prompt->id, prompt->time_ms, &error);
        if (g_atomic_int_get(&crew->stopping))
            break;
        prompt->outcome = answer != NULL ? "answered" : outcome_of(crew, error);
        prompt->answer = answer != NULL ? scg_json_text(answer) : NULL;
    }
    shift->log = scg_bridge_take_log(shift->bridge);
    g_async_queue_push(crew->ended, shift);
    eventfd_write(crew->ended_fd, 1);
}

ScgCrew *scg_crew_new(int size, const char *const *private_folders)
{
    ScgCrew *crew = g_new(ScgCrew, 1);
    *crew = (ScgCrew){.ended = g_async_queue_new_full((GDestroyNotify)scg_shift_free),
                      .ended_fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK),
                      .stop_fd = eventfd(0, EFD_CLOEXEC),
                      .private_folders = private_folders};
    crew->threads =
        g_thread_pool_new_full(work, crew, (GDestroyNotify)scg_shift_free, size, true, NULL);
    return crew;
}

void scg_crew_free(ScgCrew *crew)
{
    g_atomic_int_set(&crew->stopping, true);
    eventfd_write(crew->stop_fd, 1);
    g_thread_pool_free(crew->threads, true, true);
    g_async_queue_unref(crew->ended);
    close(crew->ended_fd);
    close(crew->stop_fd);
    g_free(crew);
}

void scg_crew_assign(ScgCrew *crew, ScgShift *shift)
{
    g_thread_pool_push(crew->threads, shift, NULL);
}

int scg_crew_fd(const ScgCrew *crew)
{
    return crew->ended_fd;
}

ScgShift *scg_crew_collect(ScgCrew *crew)
{
    eventfd_t count = 0;
    eventfd_read(crew->ended_fd, &count);
    return g_async_queue_try_pop(crew->ended);
}
