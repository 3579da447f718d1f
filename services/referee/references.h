/* references.h - JSON in which {"$value": HASH} stands for a large value. */
#pragma once
#include "base/json.h"
#include "value/value.h"

typedef ScgValue *(*ScgResolver)(gconstpointer data, const char *hash, GError **error);

/* Like scg_value_from_json, with what `resolver` gives in place of each reference. */
ScgValue *scg_value_resolve(json_t *json, ScgResolver resolver, gconstpointer data, GError **error);
