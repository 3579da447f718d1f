/* runtime.h - one Lua state, and the counts of memory and steps that it is held to.
 *
 * Lua raises errors by longjmp, so no function that can raise owns a C resource. */
#pragma once
#include "base/error.h"
#include "channel.h"
#include "watch.h"

#include <lauxlib.h>
#include <lua.h>

/* The most that the tables of large values may take. They do not count against the user. */
#define SCG_SHARED_MAX_BYTES ((size_t)1 << 30)

typedef struct {
    lua_State *lua;
    ScgChannel *channel;
    size_t memory;  /* the user's allowance, in bytes */
    size_t granted; /* on top of it, for large values */
    size_t used;
    bool out_of_memory; /* stays set, so that pcall cannot swallow it */
    gint64 steps;
    gint64 step_limit;
    size_t printed;
    guint64 tables;    /* made so far */
    size_t table_size; /* of Lua's struct for one */
    ScgValue *in_hand; /* keeps a value across calls that may raise */
    ScgWatch *watch;   /* takes the array of the table that is being made */
} ScgRuntime;

/* The state is empty: see library.h. NULL if `memory` is too little even for that. */
ScgRuntime *scg_runtime_new(ScgChannel *channel, size_t memory);
void scg_runtime_free(ScgRuntime *runtime);

static inline ScgRuntime *scg_runtime_of(lua_State *lua)
{
    return *(ScgRuntime **)lua_getextraspace(lua);
}

/* Runs `function`, which finds `data` as its one argument, and turns what it raises into `error`.
 */
G_GNUC_WARN_UNUSED_RESULT
bool scg_runtime_protect(ScgRuntime *runtime, lua_CFunction function, void *data, GError **error);

/* Counts steps from 0, one for each instruction too, and raises past `limit`. */
void scg_runtime_start_counting(ScgRuntime *runtime, gint64 limit);
void scg_runtime_stop_counting(ScgRuntime *runtime);
/* Adds a library function's work. Raises past the limit. */
void scg_runtime_spend(lua_State *lua, lua_Integer steps);

/* A table's place in the order of creation: it stands in for the address, which varies. */
guint64 scg_table_serial(lua_State *lua, int index);
/* internals.c: stores in the registry, under the address `key`, a table whose keys are weak. */
void scg_register_weak_table(lua_State *lua, const void *key);
