/* Lua's own pairs follows the hash order, and its sort takes pivots from the clock. Here keys come
 * as integers, reals, strings (by bytes), Booleans and then tables (oldest first), each rising. */
#include "library.h"

#include <stdlib.h>
#include <string.h>

/* Its address is a key in the registry. Weak: a table that `next` is walking -> its Snapshot. */
static const char WALKS = 0;

typedef enum { RANK_INTEGER, RANK_REAL, RANK_STRING, RANK_BOOLEAN, RANK_TABLE } Rank;

typedef struct {
    Rank rank;
    int position;       /* in the snapshot's table of keys */
    lua_Integer number; /* the integer, length, truth or serial number */
    union {
        double real;
        const char *text;
    };
} Key;

/* A userdata. Its user value is a table of the keys themselves, which keeps the texts alive. */
typedef struct {
    int count;
    Key keys[];
} Snapshot;

static Key key_at(lua_State *lua, int index)
{
    switch (lua_type(lua, index)) {
    case LUA_TNUMBER:
        if (lua_isinteger(lua, index))
            return (Key){.rank = RANK_INTEGER, .number = lua_tointeger(lua, index)};
        return (Key){.rank = RANK_REAL, .real = lua_tonumber(lua, index)};
    case LUA_TSTRING:
        return (Key){.rank = RANK_STRING,
                     .number = (lua_Integer)lua_rawlen(lua, index),
                     .text = lua_tostring(lua, index)};
    case LUA_TBOOLEAN:
        return (Key){.rank = RANK_BOOLEAN, .number = lua_toboolean(lua, index)};
    case LUA_TTABLE:
        return (Key){.rank = RANK_TABLE, .number = (lua_Integer)scg_table_serial(lua, index)};
    default:
        luaL_error(lua,
                   "a table with functions as keys has no fixed order, so it cannot be walked");
        return (Key){0};
    }
}

static int compare_keys(const void *left, const void *right)
{
    const Key *a = left;
    const Key *b = right;
    if (a->rank != b->rank)
        return a->rank < b->rank ? -1 : 1;
    if (a->rank == RANK_REAL)
        return (a->real > b->real) - (a->real < b->real);
    int order = a->rank == RANK_STRING ? memcmp(a->text, b->text, MIN(a->number, b->number)) : 0;
    return order != 0 ? order : (a->number > b->number) - (a->number < b->number);
}

/* Pushes a snapshot of the keys of the table at 1. */
static void push_snapshot(lua_State *lua)
{
    int count = 0;
    lua_newtable(lua);
    for (lua_pushnil(lua); lua_next(lua, 1) != 0; lua_pop(lua, 1)) {
        lua_pushvalue(lua, -2);
        lua_rawseti(lua, -4, ++count);
    }
    Snapshot *snapshot = lua_newuserdatauv(lua, sizeof *snapshot + count * sizeof(Key), 1);
    snapshot->count = count;
    for (int i = 0; i < count; i++, lua_pop(lua, 1)) {
        lua_rawgeti(lua, -2, i + 1);
        snapshot->keys[i] = key_at(lua, -1);
        snapshot->keys[i].position = i + 1;
    }
    qsort(snapshot->keys, count, sizeof(Key), compare_keys);
    lua_insert(lua, -2);
    lua_setiuservalue(lua, -2, 1);
}

/* Pushes the first key from `*place` on that the table still has, and its value; or else nil. */
static int push_entry(lua_State *lua, int table, int snapshot_index, int *place)
{
    const Snapshot *snapshot = lua_touserdata(lua, snapshot_index);
    lua_getiuservalue(lua, snapshot_index, 1);
    while (*place < snapshot->count) {
        lua_rawgeti(lua, -1, snapshot->keys[(*place)++].position);
        lua_pushvalue(lua, -1);
        if (lua_rawget(lua, table) != LUA_TNIL)
            return 2;
        lua_pop(lua, 2);
    }
    lua_pushnil(lua);
    return 1;
}

/* Upvalues: the table, its snapshot, and the place reached. */
static int step_snapshot(lua_State *lua)
{
    int place = (int)lua_tointeger(lua, lua_upvalueindex(3));
    int results = push_entry(lua, lua_upvalueindex(1), lua_upvalueindex(2), &place);
    lua_pushinteger(lua, place);
    lua_replace(lua, lua_upvalueindex(3));
    return results;
}

static int ordered_pairs(lua_State *lua)
{
    luaL_checktype(lua, 1, LUA_TTABLE);
    if (luaL_getmetafield(lua, 1, "__pairs") != LUA_TNIL) {
        lua_pushvalue(lua, 1);
        lua_call(lua, 1, 3);
        return 3;
    }
    lua_settop(lua, 1);
    push_snapshot(lua);
    scg_runtime_spend(lua, ((const Snapshot *)lua_touserdata(lua, 2))->count);
    lua_pushinteger(lua, 0);
    lua_pushcclosure(lua, step_snapshot, 3);
    return 1;
}

/* next(t) is mostly a test for emptiness, so it scans and does not sort. */
static int push_least_entry(lua_State *lua)
{
    Key least = {0};
    lua_Integer count = 0;
    for (lua_pushnil(lua); lua_next(lua, 1) != 0; lua_pop(lua, 1)) {
        Key key = key_at(lua, -2);
        if (count++ == 0 || compare_keys(&key, &least) < 0) {
            least = key;
            lua_copy(lua, -2, 2);
        }
    }
    scg_runtime_spend(lua, count);
    lua_settop(lua, 2);
    if (count == 0)
        return 1;
    lua_pushvalue(lua, 2);
    lua_rawget(lua, 1);
    return 2;
}

static int place_after(const Snapshot *snapshot, Key key)
{
    int low = 0;
    for (int high = snapshot->count; low < high;) {
        int middle = low + (high - low) / 2;
        if (compare_keys(&snapshot->keys[middle], &key) <= 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static int ordered_next(lua_State *lua)
{
    enum { TABLE = 1, KEY, WALKS_TABLE, SNAPSHOT };
    luaL_checktype(lua, TABLE, LUA_TTABLE);
    lua_settop(lua, KEY);
    lua_rawgetp(lua, LUA_REGISTRYINDEX, &WALKS);
    lua_pushvalue(lua, TABLE);
    if (lua_isnil(lua, KEY)) {
        lua_pushnil(lua);
        lua_rawset(lua, WALKS_TABLE);
        return push_least_entry(lua);
    }
    if (lua_rawget(lua, WALKS_TABLE) == LUA_TNIL) {
        lua_pop(lua, 1);
        push_snapshot(lua);
        lua_pushvalue(lua, TABLE);
        lua_pushvalue(lua, SNAPSHOT);
        lua_rawset(lua, WALKS_TABLE);
    }
    int place = place_after(lua_touserdata(lua, SNAPSHOT), key_at(lua, KEY));
    return push_entry(lua, TABLE, SNAPSHOT, &place);
}

/* About what the same merge costs in Lua, so that the library is no short cut for an algo. */
enum { STEPS_PER_MERGED = 12 };

enum { SORT_LIST = 1, SORT_COMPARE, SORT_SPARE };

/* Whether the value on top goes before the one under it. */
static bool top_goes_first(lua_State *lua)
{
    if (lua_isnil(lua, SORT_COMPARE))
        return lua_compare(lua, -1, -2, LUA_OPLT);
    lua_pushvalue(lua, SORT_COMPARE);
    lua_pushvalue(lua, -2);
    lua_pushvalue(lua, -4);
    lua_call(lua, 2, 1);
    bool first = lua_toboolean(lua, -1);
    lua_pop(lua, 1);
    return first;
}

static void merge_sort(lua_State *lua, lua_Integer first, lua_Integer last)
{
    if (first >= last)
        return;
    lua_Integer middle = first + (last - first) / 2;
    merge_sort(lua, first, middle);
    merge_sort(lua, middle + 1, last);

    scg_runtime_spend(lua, STEPS_PER_MERGED * (last - first + 1));
    lua_Integer waiting = middle - first + 1;
    for (lua_Integer i = 0; i < waiting; i++) {
        lua_geti(lua, SORT_LIST, first + i);
        lua_rawseti(lua, SORT_SPARE, i + 1);
    }
    lua_Integer right = middle + 1;
    for (lua_Integer left = 1, out = first; left <= waiting; out++) {
        lua_rawgeti(lua, SORT_SPARE, left);
        if (right <= last)
            lua_geti(lua, SORT_LIST, right);
        if (right <= last && top_goes_first(lua)) {
            right++;
        } else {
            lua_settop(lua, SORT_SPARE + 1);
            left++;
        }
        lua_seti(lua, SORT_LIST, out);
        lua_settop(lua, SORT_SPARE);
    }
}

static int stable_sort(lua_State *lua)
{
    luaL_checktype(lua, SORT_LIST, LUA_TTABLE);
    if (!lua_isnoneornil(lua, SORT_COMPARE))
        luaL_checktype(lua, SORT_COMPARE, LUA_TFUNCTION);
    lua_Integer count = luaL_len(lua, SORT_LIST);
    luaL_argcheck(lua, count < INT_MAX, SORT_LIST, "the list is too long");
    lua_settop(lua, SORT_COMPARE);
    lua_newtable(lua);
    merge_sort(lua, 1, count);
    return 0;
}

void scg_lua_order_open(lua_State *lua)
{
    scg_register_weak_table(lua, &WALKS);
    lua_register(lua, "pairs", ordered_pairs);
    lua_register(lua, "next", ordered_next);
    lua_getglobal(lua, "table");
    lua_pushcfunction(lua, stable_sort);
    lua_setfield(lua, -2, "sort");
    lua_pop(lua, 1);
}
