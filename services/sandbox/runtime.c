#include "runtime.h"

#include <stdlib.h>
#include <string.h>

enum {
    /* Lua never interns a string this long, so making one does not depend on the collector. */
    LONG_STRING_BYTES = 128,
    STRING_BYTES_PER_STEP = 8,
};

/* Lua never resizes a table's struct, so its serial number can sit right behind it. */
static void *allocate_table(ScgRuntime *runtime, size_t size)
{
    char *block = malloc(size + sizeof runtime->tables);
    runtime->table_size = size;
    runtime->tables++;
    if (block != NULL)
        memcpy(block + size, &runtime->tables, sizeof runtime->tables);
    return block;
}

/* A watched block cannot change its size, so it moves out. */
static void *move_out(ScgRuntime *runtime, ScgWatch *watch, const void *block, size_t old_size,
                      size_t size)
{
    void *moved = NULL;
    if (size > 0) {
        if (runtime->used + size > runtime->memory + runtime->granted ||
            (moved = malloc(size)) == NULL)
            return NULL;
        memcpy(moved, block, MIN(old_size, size));
    }
    runtime->used = runtime->used + size - scg_watch_release(watch);
    return moved;
}

static void *allocate(void *data, void *block, size_t old_size, size_t size)
{
    ScgRuntime *runtime = data;
    ScgWatch *watch = block != NULL ? scg_watch_at(block) : NULL;
    if (watch != NULL)
        return move_out(runtime, watch, block, old_size, size);
    /* For a new block, Lua passes the type of the object in place of the old size. */
    size_t type = block == NULL ? old_size : LUA_TNIL;
    size_t others = runtime->used - (block == NULL ? 0 : old_size);
    if (size == 0) {
        free(block);
        runtime->used = others;
        return NULL;
    }
    size_t limit = runtime->memory + runtime->granted;
    if (others + size > runtime->used && (size > limit || others > limit - size))
        return NULL;
    void *result = type == LUA_TTABLE       ? allocate_table(runtime, size)
                   : runtime->watch != NULL ? scg_watch_take(g_steal_pointer(&runtime->watch), size)
                                            : realloc(block, size);
    if (result == NULL)
        return NULL;
    runtime->used = others + size;
    /* `..` copies any amount in one instruction. */
    if (type == LUA_TSTRING && size >= LONG_STRING_BYTES)
        runtime->steps += (gint64)(size / STRING_BYTES_PER_STEP);
    return result;
}

ScgRuntime *scg_runtime_new(ScgChannel *channel, size_t memory)
{
    g_autofree ScgRuntime *runtime = g_new(ScgRuntime, 1);
    *runtime = (ScgRuntime){.channel = channel, .memory = memory, .step_limit = G_MAXINT64};
    runtime->lua = lua_newstate(allocate, runtime);
    if (runtime->lua == NULL)
        return NULL;
    *(ScgRuntime **)lua_getextraspace(runtime->lua) = runtime;
    return g_steal_pointer(&runtime);
}

void scg_runtime_free(ScgRuntime *runtime)
{
    lua_close(runtime->lua);
    scg_value_unref(runtime->in_hand);
    g_free(runtime);
}

static bool explain(ScgRuntime *runtime, int status, GError **error)
{
    if (runtime->out_of_memory)
        return scg_fail(error, SCG_ERROR_LIMIT, "the code used up its %zu MB of memory",
                        runtime->memory >> 20);
    if (runtime->steps > runtime->step_limit)
        return scg_fail(error, SCG_ERROR_TIMEOUT, "the code used up its %" G_GINT64_FORMAT " steps",
                        runtime->step_limit);
    if (status == LUA_OK)
        return true;
    if (lua_type(runtime->lua, -1) != LUA_TSTRING)
        return scg_fail(error, SCG_ERROR_CRASHED, "the code raised a %s as its error",
                        luaL_typename(runtime->lua, -1));
    return scg_fail(error, SCG_ERROR_CRASHED, "%.*s", SCG_MESSAGE_MAX_BYTES,
                    lua_tostring(runtime->lua, -1));
}

bool scg_runtime_protect(ScgRuntime *runtime, lua_CFunction function, void *data, GError **error)
{
    lua_pushcfunction(runtime->lua, function);
    lua_pushlightuserdata(runtime->lua, data);
    bool succeeded = explain(runtime, lua_pcall(runtime->lua, 1, 0, 0), error);
    lua_settop(runtime->lua, 0);
    scg_runtime_stop_counting(runtime);
    return succeeded;
}

void scg_runtime_spend(lua_State *lua, lua_Integer steps)
{
    ScgRuntime *runtime = scg_runtime_of(lua);
    /* More than any budget, and far from an overflow. */
    const gint64 most = G_MAXINT64 / 4;
    runtime->steps = MIN(runtime->steps + CLAMP(steps, 0, most), most);
    if (runtime->steps > runtime->step_limit)
        luaL_error(lua, "out of steps");
}

static void count_instruction(lua_State *lua, lua_Debug *event)
{
    (void)event;
    scg_runtime_spend(lua, 1);
}

void scg_runtime_start_counting(ScgRuntime *runtime, gint64 limit)
{
    runtime->steps = 0;
    runtime->step_limit = limit;
    lua_sethook(runtime->lua, count_instruction, LUA_MASKCOUNT, 1);
}

void scg_runtime_stop_counting(ScgRuntime *runtime)
{
    runtime->step_limit = G_MAXINT64;
    lua_sethook(runtime->lua, NULL, 0, 0);
}

guint64 scg_table_serial(lua_State *lua, int index)
{
    guint64 serial = 0;
    const char *table = lua_topointer(lua, index);
    memcpy(&serial, table + scg_runtime_of(lua)->table_size, sizeof serial);
    return serial;
}
