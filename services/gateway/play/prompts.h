/* prompts.h - outside scholars' open prompts, and their answers. */
#pragma once
#include "base/json.h"
#include "store/db.h"

/* Writes {"prompts": [...]}: the oldest `limit` open prompts of `scholars` (an SQL array of ids),
 * whose move clocks start if they have not. Gives their `count`. */
GString *scg_prompts_collect(ScgDb *db, const char *scholars, gint64 limit, int *count,
                             GError **error);

typedef struct {
    gint64 prompt;
    const char *outcome; /* as the type `outcome` spells it */
    const char *value;   /* JSON, if it is answered */
    const char *status;  /* set by scg_prompts_answer */
} ScgAnswer;

/* Stores each answer that is the first to an open prompt of `scholars`, and sets each status to
 * "accepted", "repeated" or "closed". Somebody else's prompt is just "closed". */
G_GNUC_WARN_UNUSED_RESULT
bool scg_prompts_answer(ScgDb *db, const char *scholars, ScgAnswer *answers, size_t count,
                        GError **error);
