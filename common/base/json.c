#include "base/json.h"

#include "base/error.h"

json_t *scg_json_parse(const char *text, size_t size, GError **error)
{
    json_error_t problem;
    json_t *json = json_loadb(text, size, JSON_DECODE_ANY | JSON_REJECT_DUPLICATES, &problem);
    if (json != NULL)
        return json;
    /* jansson quotes the bytes near the error, whatever they are. */
    g_autofree char *reason = g_utf8_make_valid(problem.text, -1);
    return scg_fail_null(error, SCG_ERROR_INVALID, "bad JSON at line %d, column %d: %s",
                         problem.line, problem.column, reason);
}

char *scg_json_text(const json_t *json)
{
    return json_dumps(json, JSON_COMPACT | JSON_ENCODE_ANY);
}

const char *scg_json_string(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}
