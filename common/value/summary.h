/* summary.h - what a large value is like, for those who would rather not fetch it. */
#pragma once
#include "base/json.h"

/* A SUMMARY (see docs/reference/boards.md) of a value's canonical text. It reads the text without
 * building the value, so it takes no memory to speak of. */
json_t *scg_value_summary(const char *canonical);
