/* script.h - what a lab's cim.lua is asked, and the checks on what it answers. No I/O.
 *
 * A draw cannot wait for a referee. So it is tried, gets as far as a question that has no answer
 * yet, and is tried again from the start once there is one. */
#pragma once
#include "matcher/tournaments/draw.h"

typedef enum { SCG_SCRIPT_PAIR, SCG_SCRIPT_CLAIMS, SCG_SCRIPT_FUNCTIONS } ScgScriptFunction;

typedef struct {
    const char *function;
    char *argument; /* JSON; NULL until the question comes up */
    char *answer;   /* JSON; this or `failure` is set once the script has run */
    char *failure;
} ScgQuestion;

typedef struct {
    ScgQuestion questions[SCG_SCRIPT_FUNCTIONS];
    ScgQuestion *open; /* the one at which the last draw stopped, or NULL */
} ScgScript;

void scg_script_clear(ScgScript *script);

/* Each sets the draw's pairs or topics, or else `script->open`. An error says why the script is
 * refused. */
G_GNUC_WARN_UNUSED_RESULT
bool scg_script_pair(ScgScript *script, ScgDraw *draw, GError **error);
G_GNUC_WARN_UNUSED_RESULT
bool scg_script_choose_claims(ScgScript *script, ScgDraw *draw, GError **error);
