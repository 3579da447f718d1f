/* Values from JSON, and references to large ones. */
#include "value/json.h"

#include <string.h>

#include "value/layout.h"

#define REFERENCE_KEY "$value"

static ScgValue *from_json(const json_t *json, int depth, GError **error);

static ScgValue *from_container(const json_t *json, int depth, GError **error)
{
    if (depth > SCG_VALUE_MAX_DEPTH)
        return scg_fail_null(error, SCG_ERROR_LIMIT, "the value nests more than %d deep",
                             SCG_VALUE_MAX_DEPTH);
    bool record = json_is_object(json);
    size_t count = record ? json_object_size(json) : json_array_size(json);
    g_autofree ScgValue **members = g_new(ScgValue *, count);
    g_autofree const char **names = g_new(const char *, record ? count : 0);
    void *field = json_object_iter((json_t *)json);
    for (size_t i = 0; i < count; i++) {
        const json_t *member = record ? json_object_iter_value(field) : json_array_get(json, i);
        members[i] = from_json(member, depth, error);
        if (members[i] == NULL) {
            while (i > 0)
                scg_value_unref(members[--i]);
            return NULL;
        }
        if (record) {
            names[i] = json_object_iter_key(field);
            field = json_object_iter_next((json_t *)json, field);
        }
    }
    return record ? scg_value_record(names, members, count) : scg_value_list(members, count);
}

static ScgValue *from_json(const json_t *json, int depth, GError **error)
{
    if (json_is_array(json) || json_is_object(json))
        return from_container(json, depth + 1, error);
    if (json_is_integer(json))
        return scg_value_int(json_integer_value(json));
    if (json_is_real(json))
        return scg_value_real(json_real_value(json));
    if (json_is_string(json))
        return scg_value_string(json_string_value(json));
    if (json_is_boolean(json))
        return scg_value_bool(json_is_true(json));
    return scg_fail_null(error, SCG_ERROR_INVALID, "null is not a value");
}

ScgValue *scg_value_from_json(const json_t *json, GError **error)
{
    return from_json(json, 0, error);
}

ScgValue *scg_value_parse(const char *text, size_t size, const ScgType *type, GError **error)
{
    json_t *json = scg_json_parse(text, size, error);
    if (json == NULL)
        return NULL;
    g_autoptr(ScgValue) plain = scg_value_from_json(json, error);
    json_decref(json);
    if (plain == NULL || type == NULL)
        return g_steal_pointer(&plain);
    return scg_value_cast(plain, type, error);
}

/* Decides, from the value's canonical `text`, whether it stands inline. A plain record that looks
 * like a reference never does, so what looks like a reference always is one. */
static void measure(ScgValue *value, const char *text, size_t size)
{
    value->is_brief = size <= SCG_VALUE_INLINE_BYTES &&
                      !(value->kind == SCG_KIND_RECORD && scg_value_field(value, REFERENCE_KEY));
    if (!value->is_brief) {
        ScgHash hash = scg_hash(text, size);
        value->large_hash = g_memdup2(&hash, sizeof hash);
    }
}

const ScgHash *scg_value_large_hash(ScgValue *value)
{
    if (scg_is_immediate(value))
        return NULL;
    if (!value->is_brief && value->large_hash == NULL) {
        g_autofree char *text = scg_value_text(value);
        measure(value, text, strlen(text));
    }
    return value->large_hash;
}

void scg_value_write_brief(ScgValue *value, GString *out, GHashTable *large)
{
    const ScgHash *hash = scg_value_large_hash(value);
    if (hash == NULL) {
        scg_value_write(value, out);
        return;
    }
    g_string_append_printf(out, "{\"" REFERENCE_KEY "\":\"%s\"}", hash->text);
    if (large != NULL && !g_hash_table_contains(large, hash->text))
        g_hash_table_insert(large, g_strdup(hash->text), scg_value_ref(value));
}

char *scg_params_text(const ScgValue *params, GHashTable *large)
{
    GString *out = g_string_new("{");
    for (size_t i = 0; i < params->count; i++) {
        if (i > 0)
            g_string_append_c(out, ',');
        scg_write_quoted(params->names[i], out);
        scg_value_write_brief(params->members[i], g_string_append_c(out, ':'), large);
    }
    return g_string_free(g_string_append_c(out, '}'), FALSE);
}

GHashTable *scg_large_values_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)scg_value_unref);
}

const char *scg_json_value_reference(const json_t *json)
{
    return json_object_size(json) == 1 ? scg_json_string(json, REFERENCE_KEY) : NULL;
}
