/* To the count of instructions a library call is one step, however much it does. These wrappers add
 * a step for each member that it moves and each byte that it scans. Long strings are paid for when
 * they are allocated, and sort, pairs and scg.* count their own work. */
#include "library.h"
#include "pattern.h"

#include <string.h>

enum { COMPARISONS_PER_STEP = 8 };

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

/* The subject and the pattern, for one match from the start. */
static ScgPatternSearch search_of(lua_State *lua)
{
    ScgPatternSearch search = {.matches = 1};
    search.subject = luaL_checklstring(lua, 1, &search.subject_size);
    search.pattern = luaL_checklstring(lua, 2, &search.pattern_size);
    return search;
}

static void read_start(lua_State *lua, ScgPatternSearch *search)
{
    lua_Integer start = luaL_optinteger(lua, 3, 1);
    if (start < 0)
        start += (lua_Integer)search->subject_size + 1;
    search->start = (size_t)MAX(start, 1) - 1;
}

static void read_anchor(ScgPatternSearch *search)
{
    search->is_anchored = !search->is_plain && search->pattern[0] == '^';
    search->pattern += search->is_anchored;
    search->pattern_size -= search->is_anchored;
}

static int spend_on_search(lua_State *lua, const ScgPatternSearch *search)
{
    const ScgRuntime *runtime = scg_runtime_of(lua);
    gint64 left = MIN(runtime->step_limit - runtime->steps, G_MAXINT64 / COMPARISONS_PER_STEP - 1);
    gint64 comparisons = scg_search_comparisons(search, (left + 1) * COMPARISONS_PER_STEP);
    return spend_and_call(lua,
                          MAX((gint64)search->subject_size, comparisons / COMPARISONS_PER_STEP));
}

static int metered_find(lua_State *lua)
{
    ScgPatternSearch search = search_of(lua);
    size_t ordinary = 0;
    while (ordinary < search.pattern_size &&
           (search.pattern[ordinary] == '\0' || !strchr("^$*+?.([%-", search.pattern[ordinary])))
        ordinary++;
    search.is_plain = lua_toboolean(lua, 4) || ordinary == search.pattern_size;
    read_start(lua, &search);
    read_anchor(&search);
    return spend_on_search(lua, &search);
}

static int metered_match(lua_State *lua)
{
    ScgPatternSearch search = search_of(lua);
    read_start(lua, &search);
    read_anchor(&search);
    return spend_on_search(lua, &search);
}

/* Once it has run out of matches, Lua's iterator would repeat its last search at each call. */
static int next_match(lua_State *lua)
{
    if (lua_isnil(lua, lua_upvalueindex(1)))
        return 0;
    lua_settop(lua, 0);
    lua_pushvalue(lua, lua_upvalueindex(1));
    lua_pushnil(lua);
    lua_replace(lua, lua_upvalueindex(1));
    lua_pushvalue(lua, 1);
    lua_call(lua, 0, LUA_MULTRET);
    if (lua_gettop(lua) > 1)
        lua_copy(lua, 1, lua_upvalueindex(1));
    return lua_gettop(lua) - 1;
}

/* All the matches are paid for at once. */
static int metered_gmatch(lua_State *lua)
{
    ScgPatternSearch search = search_of(lua);
    search.matches = G_MAXINT64;
    read_start(lua, &search);
    spend_on_search(lua, &search);
    lua_pushcclosure(lua, next_match, 1);
    return 1;
}

static int metered_gsub(lua_State *lua)
{
    ScgPatternSearch search = search_of(lua);
    search.matches = luaL_optinteger(lua, 4, G_MAXINT64);
    read_anchor(&search);
    return spend_on_search(lua, &search);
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
        {"string", "unpack", metered_values},  {"string", "find", metered_find},
        {"string", "match", metered_match},    {"string", "gmatch", metered_gmatch},
        {"string", "gsub", metered_gsub},      {"utf8", "char", metered_values},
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
