/* To the count of instructions a library call is one step, however much it does. These wrappers add
 * a step for each member that it moves and each byte that it scans. Long strings are paid for when
 * they are allocated, and sort, pairs and scg.* count their own work. */
#include "sandbox/child/library.h"

/* The size of first..last, or 0. */
static lua_Integer span(lua_Integer first, lua_Integer last)
{
    return last < first
               ? 0
               : (lua_Integer)MIN((lua_Unsigned)last - (lua_Unsigned)first, 1ULL << 62) + 1;
}

static lua_Integer list_length(lua_State *lua)
{
    luaL_checktype(lua, 1, LUA_TTABLE);
    return luaL_len(lua, 1);
}

static int spend_and_call(lua_State *lua, lua_Integer steps)
{
    scg_runtime_spend(lua, steps);
    return scg_library_call_wrapped(lua);
}

static int metered_insert(lua_State *lua)
{
    bool shifts = lua_gettop(lua) > 2;
    return spend_and_call(lua, shifts ? span(luaL_checkinteger(lua, 2), list_length(lua)) : 0);
}

static int metered_remove(lua_State *lua)
{
    lua_Integer length = list_length(lua);
    return spend_and_call(lua, span(luaL_optinteger(lua, 2, length), length));
}

static int metered_move(lua_State *lua)
{
    return spend_and_call(lua, span(luaL_checkinteger(lua, 2), luaL_checkinteger(lua, 3)));
}

static int metered_concat(lua_State *lua)
{
    lua_Integer last = luaL_optinteger(lua, 4, list_length(lua));
    return spend_and_call(lua, span(luaL_optinteger(lua, 3, 1), last));
}

static int metered_rep(lua_State *lua)
{
    return spend_and_call(lua, luaL_checkinteger(lua, 2));
}

/* For a function whose work follows the number of its arguments and results. */
static int metered_values(lua_State *lua)
{
    int results = spend_and_call(lua, lua_gettop(lua));
    scg_runtime_spend(lua, results);
    return results;
}

/* For one that may scan all of its first argument. */
static int metered_scan(lua_State *lua)
{
    size_t length = 0;
    luaL_checklstring(lua, 1, &length);
    return spend_and_call(lua, (lua_Integer)length);
}

void scg_meter_open(lua_State *lua)
{
    static const struct {
        const char *library;
        const char *name;
        lua_CFunction wrapper;
    } meters[] = {
        {"table", "insert", metered_insert},   {"table", "remove", metered_remove},
        {"table", "move", metered_move},       {"table", "concat", metered_concat},
        {"table", "pack", metered_values},     {"table", "unpack", metered_values},
        {"string", "rep", metered_rep},        {"string", "byte", metered_values},
        {"string", "char", metered_values},    {"string", "pack", metered_values},
        {"string", "unpack", metered_values},  {"string", "find", metered_scan},
        {"string", "match", metered_scan},     {"string", "gmatch", metered_scan},
        {"string", "gsub", metered_scan},      {"utf8", "char", metered_values},
        {"utf8", "codepoint", metered_values}, {"utf8", "len", metered_scan},
        {"utf8", "offset", metered_scan},      {"math", "max", metered_values},
        {"math", "min", metered_values},       {LUA_GNAME, "select", metered_values},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(meters); i++) {
        lua_getglobal(lua, meters[i].library);
        scg_library_wrap(lua, meters[i].name, meters[i].wrapper);
        lua_pop(lua, 1);
    }
}
