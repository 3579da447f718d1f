#include "cli/client/node_labels.h"

#include "cli/client/stored.h"

static void add_names(ScgClient *client, const char *lab, const char *param, const json_t *value,
                      ScgNodeNames *names)
{
    ScgHash hash = scg_hash_of_value(value);
    g_autoptr(json_t) label =
        scg_client_get(client, SCG_PATH("/labs/{}/labels/{}", lab, hash.text), NULL);
    const json_t *nodes = json_object_get(label, "nodes");
    if (!json_is_array(nodes))
        return;
    g_autofree char **texts = g_new0(char *, json_array_size(nodes) + 1);
    for (size_t i = 0; i < json_array_size(nodes); i++)
        texts[i] = (char *)json_string_value(json_array_get(nodes, i));
    scg_node_names_add(names, param, texts);
}

ScgNodeNames *scg_fetch_node_names(ScgClient *client, const char *lab, json_t *params)
{
    ScgNodeNames *names = scg_node_names_new();
    const char *param;
    json_t *value;
    json_object_foreach(params, param, value)
    {
        if (json_is_object(value))
            add_names(client, lab, param, value, names);
    }
    return names;
}
