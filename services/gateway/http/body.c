#include "gateway/http/body.h"

#include "gateway/http/router.h"
#include "value/value.h"

/* A body has room to wrap the deepest value. */
enum { MAX_DEPTH = SCG_VALUE_MAX_DEPTH + 8, MAX_PARTS = 1000000 };

const char *scg_skip_json_string(const char *quote)
{
    const char *next = quote + 1;
    while (*next != '\0' && *next != '"')
        next += next[0] == '\\' && next[1] != '\0' ? 2 : 1;
    return *next == '"' ? next + 1 : next;
}

bool scg_check_json_size(const char *text, size_t max_parts, GError **error)
{
    int depth = 0;
    size_t parts = 0;
    for (const char *next = text; *next != '\0';) {
        bool opens = *next == '[' || *next == '{';
        depth += opens - (*next == ']' || *next == '}');
        parts += opens || *next == ',';
        if (depth > MAX_DEPTH)
            return scg_fail(error, SCG_ERROR_LIMIT, "the body nests past the limit of %d levels",
                            MAX_DEPTH);
        if (parts > max_parts)
            return scg_fail(error, SCG_ERROR_LIMIT, "the body is past the limit of %zu JSON values",
                            max_parts);
        next = *next == '"' ? scg_skip_json_string(next) : next + 1;
    }
    return true;
}

static bool check_field(const ScgField *field, const json_t *member, GError **error)
{
    static const struct {
        json_type type;
        const char *words;
    } types[] = {
        [SCG_FIELD_STRING] = {JSON_STRING, "a string"},
        [SCG_FIELD_INTEGER] = {JSON_INTEGER, "a whole number"},
        [SCG_FIELD_BOOLEAN] = {JSON_TRUE, "true or false"},
        [SCG_FIELD_ARRAY] = {JSON_ARRAY, "an array"},
        [SCG_FIELD_OBJECT] = {JSON_OBJECT, "an object"},
    };
    if (member == NULL)
        return !field->required ||
               scg_fail(error, SCG_ERROR_INVALID, "the body lacks \"%s\"", field->name);
    return (json_is_false(member) ? JSON_TRUE : json_typeof(member)) == types[field->type].type ||
           scg_fail(error, SCG_ERROR_INVALID, "\"%s\" must be %s", field->name,
                    types[field->type].words);
}

json_t *scg_request_object(const ScgRequest *request, GError **error)
{
    if (!scg_check_json_size(request->body->str, MAX_PARTS, error))
        return NULL;
    g_autoptr(json_t) object = scg_json_parse(request->body->str, request->body->len, error);
    if (object == NULL)
        return NULL;
    if (!json_is_object(object))
        return scg_fail_null(error, SCG_ERROR_INVALID, "the body must be a JSON object");
    if (request->route->fields->name == NULL && json_object_size(object) > 0)
        return scg_fail_null(error, SCG_ERROR_INVALID, "the body has no members here; send {}");

    g_autoptr(GPtrArray) names = g_ptr_array_new_null_terminated(0, NULL, true);
    for (const ScgField *field = request->route->fields; field->name != NULL; field++)
        g_ptr_array_add(names, (char *)field->name);
    const char *name;
    json_t *member;
    int known;
    json_object_foreach(object, name, member)
    {
        if (!scg_choose_word("a member of the body", name, (const char *const *)names->pdata,
                             &known, error))
            return NULL;
    }
    for (const ScgField *field = request->route->fields; field->name != NULL; field++) {
        if (json_is_null(json_object_get(object, field->name)))
            json_object_del(object, field->name);
        if (!check_field(field, json_object_get(object, field->name), error))
            return NULL;
    }
    return g_steal_pointer(&object);
}
