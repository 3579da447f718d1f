#include "cli/input/params.h"

#include "base/error.h"
#include "cli/input/input.h"
#include "cli/output/output.h"
#include "lang/weights.h"
#include "value/json.h"

#include <string.h>

enum { MAX_SWEEP_VALUES = 100000, SHOWN_WIDTH = 60 };

/* One parameter that is being read. */
typedef struct {
    ScgParam *param;
    const ScgType *type;
    const char *domain;
    const ScgNodeNames *nodes;
    bool sweep;
    ScgWeightUse weights;
} Reader;

static void value_free(gpointer data)
{
    ScgParamValue *value = data;
    scg_value_unref(value->value);
    g_free(value->file);
    g_strfreev(value->node_names);
    g_free(value);
}

static void param_free(gpointer data)
{
    ScgParam *param = data;
    g_free(param->name);
    g_ptr_array_unref(param->values);
    g_free(param);
}

void scg_params_free(ScgParams *params)
{
    if (params == NULL)
        return;
    g_ptr_array_unref(params->given);
    scg_node_names_free(params->nodes);
    g_free(params);
}

/* Takes `plain`, which is NULL after a failure. Returns what it added. */
static ScgParamValue *add_value(const Reader *reader, ScgValue *plain, GError **error)
{
    g_autoptr(ScgValue) owned = plain;
    ScgValue *cast = owned != NULL ? scg_value_cast(owned, reader->type, error) : NULL;
    if (cast == NULL)
        return NULL;
    ScgParamValue *value = g_new0(ScgParamValue, 1);
    value->value = cast;
    g_ptr_array_add(reader->param->values, value);
    return value;
}

/* The family's entry in scg_lab_families_json is the one place that has domains as text. */
char *scg_param_domain_text(const ScgFamily *family, size_t index)
{
    g_autoptr(json_t) families = scg_lab_families_json(scg_family_lab(family));
    for (size_t i = 0; i < json_array_size(families); i++) {
        const json_t *entry = json_array_get(families, i);
        if (g_str_equal(scg_json_string(entry, "name"), scg_family_name(family)))
            return g_strdup(
                scg_json_string(json_array_get(json_object_get(entry, "params"), index), "domain"));
    }
    return NULL;
}

static bool add_file(const Reader *reader, const char *path, const char *options, GError **error)
{
    ScgFile file = {.options = options, .weights = reader->weights};
    g_autoptr(GString) bytes = scg_input_load(path, &file, error);
    if (bytes == NULL)
        return false;
    ScgParamValue *value = NULL;
    g_autoptr(ScgReading) reading = NULL;
    /* Nodes go by their names in a file, too; no reader of types alone would take those. */
    if (options == NULL && scg_node_names_apply(reader->nodes, reader->domain)) {
        const char *text = bytes->str + (g_str_has_prefix(bytes->str, "\xef\xbb\xbf") ? 3 : 0);
        g_autofree char *trimmed = g_strstrip(g_strdup(text));
        value = add_value(
            reader, scg_node_names_parse(reader->nodes, reader->domain, trimmed, error), error);
    } else if ((reading = scg_read_value(&file, reader->type, NULL, error)) != NULL) {
        value = add_value(reader, scg_value_ref(reading->value), error);
    }
    if (value == NULL) {
        g_prefix_error(error, "%s: ", path);
        return false;
    }
    value->file = g_filename_display_basename(path);
    value->node_names = reading != NULL ? g_steal_pointer(&reading->names) : NULL;
    scg_note("%s: read %s: %s", reader->param->name, value->file,
             reading != NULL ? reading->summary : "nodes, by name");
    return true;
}

static bool add_folder(const Reader *reader, const char *folder, const char *options,
                       GError **error)
{
    if (!reader->sweep)
        return scg_fail(error, SCG_ERROR_USAGE,
                        "\"%s\" is a folder, which only a tournament takes; name one file", folder);
    g_auto(GStrv) names = scg_input_list(folder, error);
    if (names == NULL)
        return false;
    for (char **name = names; *name != NULL; name++) {
        g_autofree char *path = g_build_filename(folder, *name, NULL);
        if (!g_file_test(path, G_FILE_TEST_IS_REGULAR) ||
            g_ascii_strncasecmp(*name, "readme", strlen("readme")) == 0)
            scg_note("%s: left out %s", reader->param->name, *name);
        else if (!add_file(reader, path, options, error))
            return false;
    }
    return reader->param->values->len > 0 ||
           scg_fail(error, SCG_ERROR_INVALID, "the folder \"%s\" has no files", folder);
}

static bool add_path(const Reader *reader, const char *text, GError **error)
{
    g_autofree char *options = NULL;
    g_autofree char *path = scg_input_split(text, &options);
    return g_file_test(path, G_FILE_TEST_IS_DIR) ? add_folder(reader, path, options, error)
                                                 : add_file(reader, path, options, error);
}

static bool parse_range(const char *text, gint64 *first, gint64 *last)
{
    g_auto(GStrv) ends = g_strsplit(text, "..", 2);
    return g_strv_length(ends) == 2 &&
           g_ascii_string_to_signed(g_strstrip(ends[0]), 10, G_MININT64, G_MAXINT64, first, NULL) &&
           g_ascii_string_to_signed(g_strstrip(ends[1]), 10, G_MININT64, G_MAXINT64, last, NULL);
}

static bool add_range(const Reader *reader, gint64 first, gint64 last, GError **error)
{
    if (!reader->sweep)
        return scg_fail(error, SCG_ERROR_USAGE, "only a tournament takes a range; give one value");
    if (first > last)
        return scg_fail(error, SCG_ERROR_INVALID, "the range is empty; write its lower end first");
    if ((guint64)last - (guint64)first >= MAX_SWEEP_VALUES)
        return scg_fail(error, SCG_ERROR_LIMIT, "a range may have %d values at most",
                        MAX_SWEEP_VALUES);
    for (gint64 i = 0; i <= last - first; i++) {
        g_autofree char *text = g_strdup_printf("%" G_GINT64_FORMAT, first + i);
        if (!add_value(reader, scg_node_names_parse(reader->nodes, reader->domain, text, error),
                       error))
            return false;
    }
    return true;
}

static bool add_text(const Reader *reader, const char *text, GError **error)
{
    if (text[0] == '@')
        return add_path(reader, text + 1, error);
    if (!g_utf8_validate(text, -1, NULL))
        return scg_fail(error, SCG_ERROR_INVALID, "the value is not UTF-8");
    /* A shell has usually eaten the quotes around a string. */
    ScgKind kind = scg_type_kind(reader->type);
    if ((kind == SCG_KIND_STRING || kind == SCG_KIND_ALGO) && text[0] != '"' &&
        (kind == SCG_KIND_STRING || !g_file_test(text, G_FILE_TEST_EXISTS)))
        return add_value(reader, scg_value_string(text), error) != NULL;
    gint64 first = 0;
    gint64 last = 0;
    if (parse_range(text, &first, &last))
        return add_range(reader, first, last, error);
    g_autoptr(GError) problem = NULL;
    ScgValue *plain = scg_node_names_parse(reader->nodes, reader->domain, text, &problem);
    if (plain != NULL)
        return add_value(reader, plain, error) != NULL;
    if (g_file_test(text, G_FILE_TEST_EXISTS))
        return scg_fail(error, SCG_ERROR_INVALID,
                        "\"%s\" is not JSON; to read that file, write @%s", text, text);
    g_propagate_error(error, g_steal_pointer(&problem));
    return false;
}

/* The VALUE of each option, by NAME. */
static GHashTable *split_options(const ScgFamily *family, char *const *options, GError **error)
{
    g_autoptr(GHashTable) texts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (; options != NULL && *options != NULL; options++) {
        char *equals = strchr(*options, '=');
        if (equals == NULL)
            return scg_fail_null(error, SCG_ERROR_USAGE, "--param is \"%s\"; write NAME=VALUE",
                                 *options);
        g_autofree char *name = g_strstrip(g_strndup(*options, (gsize)(equals - *options)));
        if (scg_family_param_find(family, name, error) == NULL)
            return NULL;
        if (g_hash_table_contains(texts, name))
            return scg_fail_null(error, SCG_ERROR_USAGE, "the parameter \"%s\" is given twice",
                                 name);
        g_hash_table_insert(texts, g_steal_pointer(&name), equals + 1);
    }
    return g_steal_pointer(&texts);
}

static ScgParams *read_params(const ScgFamily *family, char *const *options, bool sweep,
                              ScgWeightUse weights, GError **error)
{
    g_autoptr(GHashTable) texts = split_options(family, options, error);
    if (texts == NULL)
        return NULL;
    g_autoptr(ScgParams) params = g_new(ScgParams, 1);
    *params = (ScgParams){g_ptr_array_new_with_free_func(param_free), scg_node_names_new()};
    for (size_t i = 0; i < scg_family_param_count(family); i++) {
        const char *name = scg_family_param_name(family, i);
        const char *text = g_hash_table_lookup(texts, name);
        if (text == NULL)
            continue;
        ScgParam *param = g_new(ScgParam, 1);
        *param = (ScgParam){g_strdup(name), g_ptr_array_new_with_free_func(value_free)};
        g_ptr_array_add(params->given, param);
        g_autofree char *domain = scg_param_domain_text(family, i);
        Reader reader = {param,  scg_family_param_type(family, i), domain, params->nodes, sweep,
                         weights};
        if (!add_text(&reader, text, error)) {
            g_prefix_error(error, "parameter %s: ", name);
            return NULL;
        }
        const ScgParamValue *first = param->values->pdata[0];
        if (param->values->len == 1 && first->node_names != NULL)
            scg_node_names_add(params->nodes, name, first->node_names);
    }
    return g_steal_pointer(&params);
}

ScgParams *scg_params_read(const ScgFamily *family, char *const *options, bool sweep,
                           GError **error)
{
    return read_params(family, options, sweep, scg_lab_weight_use(scg_family_lab(family)), error);
}

ScgParams *scg_params_read_for_term(const ScgFamily *family, char *const *options, const char *term,
                                    GError **error)
{
    return scg_term_uses_weights(term)
               ? read_params(family, options, false, SCG_WEIGHTS_USED, error)
               : scg_params_read(family, options, false, error);
}

ScgValue *scg_params_record(const ScgParams *params)
{
    guint count = params->given->len;
    g_autofree const char **names = g_new(const char *, count);
    g_autofree ScgValue **fields = g_new(ScgValue *, count);
    for (guint i = 0; i < count; i++) {
        const ScgParam *param = params->given->pdata[i];
        names[i] = param->name;
        fields[i] = scg_value_ref(((ScgParamValue *)param->values->pdata[0])->value);
    }
    return scg_value_record(names, fields, count);
}

static const char *file_of(const ScgParams *params, const char *name, const ScgValue *value)
{
    for (guint i = 0; params != NULL && i < params->given->len; i++) {
        const ScgParam *param = params->given->pdata[i];
        for (guint j = 0; g_str_equal(param->name, name) && j < param->values->len; j++) {
            const ScgParamValue *given = param->values->pdata[j];
            if (scg_value_equal(given->value, value))
                return given->file;
        }
    }
    return NULL;
}

char *scg_params_describe(const ScgParams *params, const ScgFamily *family, ScgValue *claim)
{
    GString *text = g_string_new(scg_family_name(family));
    const char *separator = "(";
    for (size_t i = 0; i < scg_family_param_count(family); i++) {
        const char *name = scg_family_param_name(family, i);
        ScgValue *value = scg_value_field(claim, name);
        if (value == NULL)
            continue;
        const char *file = file_of(params, name, value);
        g_autofree char *domain = scg_param_domain_text(family, i);
        g_autofree char *shown = scg_node_names_describe(params != NULL ? params->nodes : NULL,
                                                         domain, value, SHOWN_WIDTH);
        g_string_append_printf(text, "%s%s = %s", separator, name, file != NULL ? file : shown);
        separator = ", ";
    }
    if (separator[0] == ',')
        g_string_append_c(text, ')');
    return g_string_free(text, false);
}
