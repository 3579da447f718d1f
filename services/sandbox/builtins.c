/* scg.NAME(...): the language's built-in functions, each made on first use. */
#include "builtins/builtins.h"
#include "convert.h"
#include "library.h"

enum { MAX_ARGUMENTS = 8 };

static ScgValue *compute(lua_State *lua, const char *name, GError **error)
{
    ScgRuntime *runtime = scg_runtime_of(lua);
    ScgValue *arguments[MAX_ARGUMENTS];
    int given = lua_gettop(lua);
    int count = 0;
    while (count < given && (arguments[count] = scg_convert_argument(lua, count + 1)) != NULL)
        count++;

    ScgValue *result = NULL;
    if (count == given) {
        gint64 allowed = MAX(MIN(runtime->step_limit, G_MAXINT64 / 2) - runtime->steps, 0);
        ScgBudget budget = {.steps = allowed, .bytes = (gint64)runtime->memory};
        result = scg_builtin_call_plain(name, arguments, count, &budget, error);
        runtime->steps += allowed - budget.steps;
    } else {
        /* Code can read this message, and which fault is met first follows the hash order. */
        scg_fail(error, SCG_ERROR_INVALID,
                 "argument %d is no value; use Booleans, finite numbers, UTF-8 strings, lists with "
                 "no gap and records, within the limits on an answer",
                 count + 1);
    }
    while (count > 0)
        scg_value_unref(arguments[--count]);
    return result;
}

static int call_builtin(lua_State *lua)
{
    ScgRuntime *runtime = scg_runtime_of(lua);
    const char *name = lua_tostring(lua, lua_upvalueindex(1));
    luaL_argcheck(lua, lua_gettop(lua) <= MAX_ARGUMENTS, MAX_ARGUMENTS + 1, "too many arguments");

    GError *error = NULL;
    g_clear_pointer(&runtime->in_hand, scg_value_unref);
    runtime->in_hand = compute(lua, name, &error);
    if (error != NULL) {
        char message[SCG_MESSAGE_MAX_BYTES];
        g_strlcpy(message, error->message, sizeof message);
        g_error_free(error);
        return luaL_error(lua, "scg.%s: %s", name, message);
    }
    scg_runtime_spend(lua, 0);
    scg_convert_push(lua, runtime->in_hand);
    return 1;
}

/* The table's __index. */
static int find_builtin(lua_State *lua)
{
    luaL_checktype(lua, 1, LUA_TTABLE);
    if (lua_type(lua, 2) != LUA_TSTRING || !scg_builtin_exists(lua_tostring(lua, 2)))
        return 0;
    lua_pushvalue(lua, 2);
    lua_pushcclosure(lua, call_builtin, 1);
    lua_pushvalue(lua, 2);
    lua_pushvalue(lua, -2);
    lua_rawset(lua, 1);
    return 1;
}

void scg_builtins_open(lua_State *lua)
{
    lua_newtable(lua);
    lua_createtable(lua, 0, 1);
    lua_pushcfunction(lua, find_builtin);
    lua_setfield(lua, -2, "__index");
    lua_setmetatable(lua, -2);
    lua_setglobal(lua, "scg");
}
