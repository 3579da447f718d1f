/* drawing.h - small graphs and formulas, drawn for the terminal. */
#pragma once
#include "value/value.h"

/* Lines, with no newline after the last; NULL for a value that has no picture or is too large for
 * one. Free it with g_free. */
char *scg_draw_value(const ScgValue *value);
