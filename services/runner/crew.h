/* crew.h - threads that wait for programs. A program ends with the thread that started it, so the
 * crew outlives them. */
#pragma once
#include <glib.h>
#include <stdbool.h>

typedef struct ScgCrew ScgCrew;

/* Runs on a thread, and touches only `task`. */
typedef void (*ScgWork)(void *task, const ScgCrew *crew);

ScgCrew *scg_crew_new(int size, ScgWork work, GDestroyNotify free_task);
/* Cuts short the tasks in hand, drops them, and waits for the threads. */
void scg_crew_free(ScgCrew *crew);

/* Takes `task`. */
void scg_crew_assign(ScgCrew *crew, void *task);
/* Readable when a task may have ended. */
int scg_crew_fd(const ScgCrew *crew);
/* A task that has ended, or NULL. */
void *scg_crew_collect(ScgCrew *crew);

/* For a task: both tell that the crew is being freed. The descriptor is then readable. */
bool scg_crew_is_stopping(const ScgCrew *crew);
int scg_crew_stop_fd(const ScgCrew *crew);
