/* internals.c - what Lua's API offers no way to change. The linker sends Lua's own calls of three
 * internal functions here (--wrap, in CMakeLists.txt). Their signatures are the same in all of 5.4,
 * and test_sandbox_host.c fails if a replacement is not reached. */
#include "runtime.h"

G_STATIC_ASSERT(LUA_VERSION_NUM == 504);

/* Lua's TValue. The low four bits of the tag are the type. */
typedef struct {
    lua_Integer payload;
    unsigned char tag;
} Tagged;

const Tagged *lua_member(void *table, lua_Integer key) __asm__("luaH_getint");
const void *lua_metafield(void *metatable, int event,
                          const void *name) __asm__("__real_luaT_gettm");
void *lua_close_variables(lua_State *lua, void *level, int status,
                          int may_yield) __asm__("__real_luaF_close");

lua_Unsigned scg_length(void *table) __asm__("__wrap_luaH_getn");
const void *scg_metafield(void *metatable, int event,
                          const void *name) __asm__("__wrap_luaT_gettm");
void *scg_close_variables(lua_State *lua, void *level, int status,
                          int may_yield) __asm__("__wrap_luaF_close");

static bool has_member(void *table, lua_Unsigned key)
{
    return key <= LUA_MAXINTEGER && (lua_member(table, (lua_Integer)key)->tag & 0xF) != LUA_TNIL;
}

/* The length of a table with gaps may be any key before a gap. Lua's choice follows the table's
 * layout, and so the hash seed, addresses and the collector. This one follows only the keys. */
lua_Unsigned scg_length(void *table)
{
    lua_Unsigned present = 0;
    lua_Unsigned absent = 1;
    for (; has_member(table, absent); absent *= 2)
        present = absent;
    while (absent - present > 1) {
        lua_Unsigned middle = present + (absent - present) / 2;
        if (has_member(table, middle))
            present = middle;
        else
            absent = middle;
    }
    return present;
}

/* The collector looks for __mode on each pass, so one that is added after setmetatable would count.
 * It is shown only ours. A process has one Lua state at a time. */
static const void *weak_metatable;
static const void *mode_name;

const void *scg_metafield(void *metatable, int event, const void *name)
{
    return name == mode_name && metatable != weak_metatable ? NULL
                                                            : lua_metafield(metatable, event, name);
}

void scg_register_weak_table(lua_State *lua, const void *key)
{
    lua_newtable(lua);
    if (luaL_newmetatable(lua, "scg.weak")) {
        weak_metatable = lua_topointer(lua, -1);
        lua_pushliteral(lua, "__mode");
        mode_name = lua_topointer(lua, -1);
        lua_pushliteral(lua, "k");
        lua_rawset(lua, -3);
    }
    lua_setmetatable(lua, -2);
    lua_rawsetp(lua, LUA_REGISTRYINDEX, key);
}

/* Every error passes here on its way to pcall, before a __close can raise another in its place. */
void *scg_close_variables(lua_State *lua, void *level, int status, int may_yield)
{
    if (status == LUA_ERRMEM) {
        scg_runtime_of(lua)->out_of_memory = true;
        scg_runtime_of(lua)->watch = NULL;
    }
    return lua_close_variables(lua, level, status, may_yield);
}
