/* values.h - values for tests, written as JSON. */
#pragma once
#include "check.h"
#include "value/json.h"

#define assert_value(value, text) check_value(value, text, __FILE__, __LINE__)

/* The plain value of `json`, in which an apostrophe stands for a double quote. */
ScgValue *plain_value(const char *json);
/* The same, cast to the basic type of `kind`. */
ScgValue *typed_value(const char *json, ScgKind kind);
/* Compares the canonical text with `text`, whose apostrophes stand for double quotes. */
void check_value(const ScgValue *value, const char *text, const char *file, int line);
