#include "cli/client/fields.h"

#include "cli/output/output.h"

const char *scg_text_at(const json_t *object, const char *key)
{
    const char *text = scg_json_string(object, key);
    return text != NULL ? text : "";
}

json_int_t scg_int_at(const json_t *object, const char *key)
{
    return json_integer_value(json_object_get(object, key));
}

bool scg_true_at(const json_t *object, const char *key)
{
    return json_is_true(json_object_get(object, key));
}

char *scg_join_at(const json_t *object, const char *key, const char *separator)
{
    const json_t *array = json_object_get(object, key);
    GString *text = g_string_new(NULL);
    for (size_t i = 0; i < json_array_size(array); i++) {
        const char *member = json_string_value(json_array_get(array, i));
        if (member != NULL)
            g_string_append_printf(text, "%s%s", i > 0 ? separator : "", member);
    }
    return g_string_free(text, false);
}

const char *scg_plural(json_int_t count)
{
    return count == 1 ? "" : "s";
}

void scg_say_list(const char *key, json_t *items)
{
    g_autoptr(json_t) list = json_pack("{sO}", key, items);
    scg_say_json(list);
}

const char *scg_point_expects(const json_t *families, const char *point)
{
    for (size_t i = 0; i < json_array_size(families); i++) {
        const json_t *points = json_object_get(json_array_get(families, i), "points");
        for (size_t k = 0; k < json_array_size(points); k++)
            if (g_str_equal(scg_text_at(json_array_get(points, k), "name"), point))
                return scg_json_string(json_array_get(points, k), "expects");
    }
    return NULL;
}
