/* convert.h - between values and Lua. A value looks in Lua as it does in JSON. */
#pragma once
#include "runtime.h"

void scg_convert_open(lua_State *lua);

/* Pushes a fresh copy of `value`, but for the parts that are shared. May raise. */
void scg_convert_push(lua_State *lua, ScgValue *value);
/* Builds the table that stands for `value` from now on. Unshare the value before freeing it. */
void scg_convert_share(lua_State *lua, ScgValue *value);
void scg_convert_unshare(lua_State *lua, const ScgValue *value);

/* Neither of these raises, and neither runs a metamethod. Errors are SCG_ERROR_INVALID. */

/* The plain value at `index`. */
ScgValue *scg_convert_answer(lua_State *lua, int index, GError **error);
/* The same, but an unchanged large graph or formula is not read. Adds the work to the steps. */
ScgValue *scg_convert_argument(lua_State *lua, int index);
