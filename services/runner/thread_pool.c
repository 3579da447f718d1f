#include "runner/thread_pool.h"

#include <sys/eventfd.h>
#include <unistd.h>

struct ScgThreadPool {
    ScgWork work;
    GThreadPool *threads;
    GAsyncQueue *ended;
    int ended_fd;
    int stop_fd;
    gint stopping;
};

static void run(void *task, void *data)
{
    ScgThreadPool *pool = data;
    pool->work(task, pool);
    g_async_queue_push(pool->ended, task);
    eventfd_write(pool->ended_fd, 1);
}

ScgThreadPool *scg_thread_pool_new(int size, ScgWork work, GDestroyNotify free_task)
{
    ScgThreadPool *pool = g_new(ScgThreadPool, 1);
    *pool = (ScgThreadPool){.work = work,
                            .ended = g_async_queue_new_full(free_task),
                            .ended_fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK),
                            .stop_fd = eventfd(0, EFD_CLOEXEC)};
    pool->threads = g_thread_pool_new_full(run, pool, free_task, size, true, NULL);
    return pool;
}

void scg_thread_pool_free(ScgThreadPool *pool)
{
    g_atomic_int_set(&pool->stopping, true);
    eventfd_write(pool->stop_fd, 1);
    g_thread_pool_free(pool->threads, true, true);
    g_async_queue_unref(pool->ended);
    close(pool->ended_fd);
    close(pool->stop_fd);
    g_free(pool);
}

void scg_thread_pool_assign(ScgThreadPool *pool, void *task)
{
    g_thread_pool_push(pool->threads, task, NULL);
}

int scg_thread_pool_fd(const ScgThreadPool *pool)
{
    return pool->ended_fd;
}

void *scg_thread_pool_collect(ScgThreadPool *pool)
{
    eventfd_t count = 0;
    eventfd_read(pool->ended_fd, &count);
    return g_async_queue_try_pop(pool->ended);
}

bool scg_thread_pool_is_stopping(const ScgThreadPool *pool)
{
    return g_atomic_int_get(&pool->stopping);
}

int scg_thread_pool_stop_fd(const ScgThreadPool *pool)
{
    return pool->stop_fd;
}
