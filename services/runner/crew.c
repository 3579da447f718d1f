#include "runner/crew.h"

#include <sys/eventfd.h>
#include <unistd.h>

struct ScgCrew {
    ScgWork work;
    GThreadPool *threads;
    GAsyncQueue *ended;
    int ended_fd;
    int stop_fd;
    gint stopping;
};

static void run(void *task, void *data)
{
    ScgCrew *crew = data;
    crew->work(task, crew);
    g_async_queue_push(crew->ended, task);
    eventfd_write(crew->ended_fd, 1);
}

ScgCrew *scg_crew_new(int size, ScgWork work, GDestroyNotify free_task)
{
    ScgCrew *crew = g_new(ScgCrew, 1);
    *crew = (ScgCrew){.work = work,
                      .ended = g_async_queue_new_full(free_task),
                      .ended_fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK),
                      .stop_fd = eventfd(0, EFD_CLOEXEC)};
    crew->threads = g_thread_pool_new_full(run, crew, free_task, size, true, NULL);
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

void scg_crew_assign(ScgCrew *crew, void *task)
{
    g_thread_pool_push(crew->threads, task, NULL);
}

int scg_crew_fd(const ScgCrew *crew)
{
    return crew->ended_fd;
}

void *scg_crew_collect(ScgCrew *crew)
{
    eventfd_t count = 0;
    eventfd_read(crew->ended_fd, &count);
    return g_async_queue_try_pop(crew->ended);
}

bool scg_crew_is_stopping(const ScgCrew *crew)
{
    return g_atomic_int_get(&crew->stopping);
}

int scg_crew_stop_fd(const ScgCrew *crew)
{
    return crew->stop_fd;
}
