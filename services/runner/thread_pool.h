/* thread_pool.h - threads that wait for programs. A program ends with the thread that started it,
 * so the pool outlives them. */
#pragma once
#include <glib.h>
#include <stdbool.h>

typedef struct ScgThreadPool ScgThreadPool;

/* Runs on a thread, and touches only `task`. */
typedef void (*ScgWork)(void *task, const ScgThreadPool *pool);

ScgThreadPool *scg_thread_pool_new(int size, ScgWork work, GDestroyNotify free_task);
/* Cuts short the tasks in hand, drops them, and waits for the threads. */
void scg_thread_pool_free(ScgThreadPool *pool);

/* Takes `task`. */
void scg_thread_pool_assign(ScgThreadPool *pool, void *task);
/* Readable when a task may have ended. */
int scg_thread_pool_fd(const ScgThreadPool *pool);
/* A task that has ended, or NULL. */
void *scg_thread_pool_collect(ScgThreadPool *pool);

/* For a task: both tell that the pool is being freed. The descriptor is then readable. */
bool scg_thread_pool_is_stopping(const ScgThreadPool *pool);
int scg_thread_pool_stop_fd(const ScgThreadPool *pool);
