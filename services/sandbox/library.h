/* library.h - the globals that users' code sees: the part of Lua's library that touches nothing
 * outside and gives the same results on every run, and `scg`. All of these may raise. */
#pragma once
#include "runtime.h"

void scg_library_open(lua_State *lua);
void scg_library_seed(lua_State *lua, lua_Integer seed);

/* Replaces the function `name` of the table on top by a closure of `wrapper`, whose first upvalue
 * is the old function. */
void scg_library_wrap(lua_State *lua, const char *name, lua_CFunction wrapper);
/* For such a wrapper: runs the old function on the present arguments. */
int scg_library_call_wrapped(lua_State *lua);

/* order.c: pairs and next, in the order of the keys, and a stable table.sort. */
void scg_lua_order_open(lua_State *lua);
/* builtins.c: the table `scg`. */
void scg_builtins_open(lua_State *lua);
/* meter.c: makes the library functions that loop in C spend steps. For algos. */
void scg_meter_open(lua_State *lua);
