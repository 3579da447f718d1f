/* shift.h - one program's open prompts in one match, answered on a thread of the crew. */
#pragma once
#include "bridge/bridge.h"

typedef struct {
    char *id;
    char *text; /* the whole line, large values included */
    gint64 time_ms;
    const char *outcome; /* as the database names it; NULL if the shift ended before it */
    char *answer;
} ScgShiftPrompt;

typedef struct {
    gint64 scholar;
    gint64 match;
    ScgBridge *bridge; /* borrowed, and touched by nobody else during the shift */
    GArray *prompts;   /* of ScgShiftPrompt */
    char *log;
} ScgShift;

ScgShift *scg_shift_new(gint64 scholar, gint64 match, ScgBridge *bridge);
void scg_shift_free(ScgShift *shift);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScgShift, scg_shift_free)

/* Threads that work shifts. Programs end with the thread that started them, so it outlives them. */
typedef struct ScgCrew ScgCrew;

ScgCrew *scg_crew_new(int size, const char *const *private_folders);
/* Cuts short the shifts in hand, drops them, and waits for the threads. */
void scg_crew_free(ScgCrew *crew);

/* Takes `shift`. */
void scg_crew_assign(ScgCrew *crew, ScgShift *shift);
/* Readable when a shift may have ended. */
int scg_crew_fd(const ScgCrew *crew);
/* A shift that has ended, or NULL. */
ScgShift *scg_crew_collect(ScgCrew *crew);
