/* fields.h - members of the gateway's answers, read so that a missing one is harmless. */
#pragma once
#include "base/json.h"

#include <stdbool.h>

/* "" for what is no string. */
const char *scg_text_at(const json_t *object, const char *key);
json_int_t scg_int_at(const json_t *object, const char *key);
bool scg_true_at(const json_t *object, const char *key);
/* The strings of the array `key`, with `separator` between them. Free it with g_free. */
char *scg_join_at(const json_t *object, const char *key, const char *separator);

/* What the point of this name expects, as text; NULL if none of a lab's `families` has it. */
const char *scg_point_expects(const json_t *families, const char *point);

/* What makes a noun plural, after `count`. */
const char *scg_plural(json_int_t count);
/* Prints {"KEY": items}. */
void scg_say_list(const char *key, json_t *items);
