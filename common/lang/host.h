/* host.h - how the evaluator, which does no I/O, reaches users' Lua. */
#pragma once
#include "value/value.h"

typedef struct ScgLab ScgLab;

/* Both return a plain value, which the evaluator casts. SCG_ERROR_UNAVAILABLE means that the code
 * could not be run at all, and always voids the game. */
typedef struct {
    /* `lab` declares the extern; `arguments` is a list. */
    ScgValue *(*call_extern)(void *data, const ScgLab *lab, const char *name, ScgValue *arguments,
                             GError **error);
    /* Runs an algo on `input`, within `lab`'s limits, and gives its cost in `steps`. */
    ScgValue *(*run_algo)(void *data, const ScgLab *lab, ScgValue *algo, ScgValue *input,
                          gint64 *steps, GError **error);
    void *data;
} ScgHost;
