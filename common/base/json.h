/* json.h - jansson, with the flags that every reader and writer here wants. */
#pragma once
#include <glib.h>
#include <jansson.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

/* Parses any JSON value, and refuses a repeated key. An error gives the line and column. */
json_t *scg_json_parse(const char *text, size_t size, GError **error);
/* Compact text, keys in their order; free it with g_free. */
char *scg_json_text(const json_t *json);
/* The member `key` of `object` if it is a string, else NULL. */
const char *scg_json_string(const json_t *object, const char *key);
