#include "gateway/threads.h"

#include "gateway/http.h"

#include <sys/eventfd.h>

enum { MAX_WAITING = 500 };

struct ScgThreads {
    GThreadPool *pool;
    GAsyncQueue *done;
    int fd;
    gint stopping;
};

/* A thread has it from the push to the pool until the push to `done`. */
typedef struct {
    ScgRequest *request;
    ScgThreadJob job;
    GError *error;
} Task;

static void run_task(void *data, void *owner)
{
    Task *task = data;
    ScgThreads *threads = owner;
    if (g_atomic_int_get(&threads->stopping))
        scg_fail(&task->error, SCG_ERROR_UNAVAILABLE, "the gateway is stopping; try again");
    else
        task->job.work(task->request, task->job.data, &task->error);
    g_async_queue_push(threads->done, task);
    eventfd_write(threads->fd, 1);
}

ScgThreads *scg_threads_new(int count)
{
    ScgThreads *threads = g_new0(ScgThreads, 1);
    threads->done = g_async_queue_new();
    threads->fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    threads->pool = g_thread_pool_new(run_task, threads, count, false, NULL);
    return threads;
}

void scg_threads_free(ScgThreads *threads)
{
    g_atomic_int_set(&threads->stopping, true);
    g_thread_pool_free(threads->pool, false, true);
    scg_threads_run(threads);
    g_async_queue_unref(threads->done);
    close(threads->fd);
    g_free(threads);
}

int scg_threads_fd(const ScgThreads *threads)
{
    return threads->fd;
}

static void drop_job(const ScgThreadJob *job)
{
    if (job->free_data != NULL)
        job->free_data(job->data);
}

void scg_threads_run(ScgThreads *threads)
{
    eventfd_t count;
    eventfd_read(threads->fd, &count);
    for (Task *task; (task = g_async_queue_try_pop(threads->done)) != NULL; g_free(task)) {
        if (task->error == NULL && task->job.finish != NULL)
            task->job.finish(task->request, task->job.data, &task->error);
        if (task->error != NULL)
            scg_reply_error(task->request, task->error);
        scg_request_resume(task->request);
        g_clear_error(&task->error);
        drop_job(&task->job);
    }
}

bool scg_threads_start(ScgThreads *threads, ScgRequest *request, ScgThreadJob job, GError **error)
{
    if (g_thread_pool_unprocessed(threads->pool) >= MAX_WAITING) {
        drop_job(&job);
        return scg_fail(error, SCG_ERROR_UNAVAILABLE,
                        "the limit of %d waiting requests of this kind is reached; try again soon",
                        MAX_WAITING);
    }
    Task *task = g_new(Task, 1);
    *task = (Task){.request = request, .job = job};
    scg_request_suspend(request);
    g_thread_pool_push(threads->pool, task, NULL);
    return true;
}
