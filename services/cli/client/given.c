#include "cli/client/given.h"

#include "cli/output/output.h"
#include "value/json.h"

/* The value as JSON; a large one is uploaded, and its reference stands for it. */
static json_t *send_value(ScgClient *client, ScgValue *value, GError **error)
{
    g_autofree char *text = scg_value_text(value);
    if (scg_value_large_hash(value) == NULL)
        return scg_json_parse(text, strlen(text), error);
    g_autoptr(GString) reference =
        scg_client_exchange(client, "POST", SCG_PATH("/values"), text, error);
    return reference != NULL ? scg_json_parse(reference->str, reference->len, error) : NULL;
}

static bool add_param(ScgClient *client, const ScgParam *param, json_t *body, GError **error)
{
    g_autoptr(json_t) values = json_array();
    for (guint i = 0; i < param->values->len; i++) {
        const ScgParamValue *given = param->values->pdata[i];
        json_t *value = send_value(client, given->value, error);
        if (value == NULL) {
            g_prefix_error(error, "%s: ", given->file != NULL ? given->file : param->name);
            return false;
        }
        json_array_append_new(values, value);
    }
    if (param->values->len == 1)
        json_object_set(json_object_get(body, "params"), param->name, json_array_get(values, 0));
    else
        json_object_set(json_object_get(body, "sweep"), param->name, values);
    return true;
}

bool scg_send_params(ScgClient *client, const ScgParams *params, json_t *body, GError **error)
{
    for (guint i = 0; i < params->given->len; i++)
        if (!add_param(client, params->given->pdata[i], body, error))
            return false;
    return true;
}

static json_t *valid_string(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return json_string(valid);
}

/* A label is only for display, so the tournament goes on without one. */
static void send_label(ScgClient *client, const char *lab, const ScgParamValue *given)
{
    g_autoptr(json_t) label = json_pack("{so}", "name", valid_string(given->file));
    if (given->node_names != NULL) {
        json_t *nodes = json_array();
        for (char **node = given->node_names; *node != NULL; node++)
            json_array_append_new(nodes, valid_string(*node));
        json_object_set_new(label, "nodes", nodes);
    }
    g_autofree char *text = scg_value_text(given->value);
    ScgHash hash = scg_hash(text, strlen(text));
    g_autoptr(GError) error = NULL;
    g_autoptr(json_t) stored = scg_client_send(
        client, "PUT", SCG_PATH("/labs/{}/labels/{}", lab, hash.text), label, &error);
    /* A member who asks a question may not name the lab's values. */
    if (stored == NULL && error->code != SCG_ERROR_FORBIDDEN)
        scg_note("Warning: the names in %s will not be shown: %s", given->file, error->message);
}

void scg_send_labels(ScgClient *client, const char *lab, const ScgParams *params)
{
    for (guint i = 0; i < params->given->len; i++) {
        const GPtrArray *values = ((const ScgParam *)params->given->pdata[i])->values;
        for (guint k = 0; k < values->len; k++)
            if (((const ScgParamValue *)values->pdata[k])->file != NULL)
                send_label(client, lab, values->pdata[k]);
    }
}
