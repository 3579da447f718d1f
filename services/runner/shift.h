/* shift.h - one program's open prompts in one match, answered on a thread of the crew. */
#pragma once
#include "bridge/bridge.h"
#include "runner/crew.h"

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
    const char *const *private_folders;
    GArray *prompts; /* of ScgShiftPrompt */
    char *log;
    GError *broken; /* why no jail works; that ended the shift, and its prompts are still open */
} ScgShift;

ScgShift *scg_shift_new(gint64 scholar, gint64 match, ScgBridge *bridge,
                        const char *const *private_folders);
void scg_shift_free(ScgShift *shift);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScgShift, scg_shift_free)

/* An ScgWork on an ScgShift. */
void scg_shift_work(void *data, const ScgCrew *crew);
