/* shrink.h - the values that are one step smaller than a value, to cut a counterexample down. */
#pragma once
#include "value/value.h"

/* Borrows `smaller`. Returning true ends the visit. */
typedef bool (*ScgShrinkVisitor)(ScgValue *smaller, void *data);

/* Shows `visit` smaller values of the same kind, the deepest cuts first, and returns whether it
 * ended the visit. Every chain of such steps ends. A value may leave its domain on the way: a dag
 * may gain a cycle, say. */
bool scg_value_shrink(ScgValue *value, ScgShrinkVisitor visit, void *data);

/* A copy of the list, set or record `whole`, with `member` in place of that at `index`. */
ScgValue *scg_value_with_member(const ScgValue *whole, size_t index, ScgValue *member);
