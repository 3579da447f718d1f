#include "referee/references.h"

#include "base/error.h"
#include "value/json.h"

/* A reference stands for a parameter or a move, at most in a record that is in a list or record. */
enum { DEEPEST_REFERENCE = 2 };

typedef struct {
    ScgResolver resolver;
    gconstpointer data;
} Source;

static ScgValue *resolve(json_t *json, const Source *source, int depth, GError **error)
{
    const char *hash = scg_json_value_reference(json);
    if (hash != NULL)
        return source->resolver(source->data, hash, error);
    bool is_object = json_is_object(json);
    if (depth == DEEPEST_REFERENCE || (!is_object && !json_is_array(json)))
        return scg_value_from_json(json, error);

    size_t count = is_object ? json_object_size(json) : json_array_size(json);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    g_autoptr(GPtrArray) parts = g_ptr_array_new_with_free_func((GDestroyNotify)scg_value_unref);
    void *field = json_object_iter(json);
    for (size_t i = 0; i < count; i++, field = json_object_iter_next(json, field)) {
        json_t *member = is_object ? json_object_iter_value(field) : json_array_get(json, i);
        ScgValue *part = resolve(member, source, depth + 1, error);
        if (part == NULL)
            return NULL;
        g_ptr_array_add(parts, part);
        if (is_object)
            g_ptr_array_add(names, (gpointer)json_object_iter_key(field));
    }
    g_ptr_array_set_free_func(parts, NULL);
    ScgValue *const *values = (ScgValue *const *)parts->pdata;
    return is_object ? scg_value_record((const char *const *)names->pdata, values, count)
                     : scg_value_list(values, count);
}

ScgValue *scg_value_resolve(json_t *json, ScgResolver resolver, gconstpointer data, GError **error)
{
    return resolve(json, &(Source){resolver, data}, 0, error);
}
