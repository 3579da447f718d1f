#include "cli/client/simple.h"

static ScgClient *client_for(const ScgCli *cli, GError **error)
{
    for (int i = 0; i < cli->count; i++)
        if (!scg_check_word("an argument", cli->arguments[i], error))
            return NULL;
    return scg_client_new(error);
}

json_t *scg_cli_request(const ScgCli *cli, const char *method, ScgPath path, json_t *body,
                        GError **error)
{
    g_autoptr(json_t) taken = body;
    g_autoptr(ScgClient) client = client_for(cli, error);
    return client != NULL ? scg_client_send(client, method, path, taken, error) : NULL;
}

bool scg_cli_answer(const ScgCli *cli, const json_t *answer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *line = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (cli->json)
        scg_say_json(answer);
    else
        scg_say("%s", line);
    return true;
}

static char *cell_text(const json_t *item, const char *column)
{
    enum { DATE_LENGTH = sizeof "2001-02-03" - 1 };
    const json_t *cell = json_object_get(item, column);
    if (json_is_array(cell))
        return scg_join_at(item, column, ", ");
    if (json_is_integer(cell))
        return scg_json_text(cell);
    const char *text = json_is_true(cell) ? "yes" : scg_text_at(item, column);
    return g_str_has_suffix(column, "_at") ? g_strndup(text, DATE_LENGTH) : g_strdup(text);
}

bool scg_cli_list(const ScgCli *cli, ScgPath path, const char *key, const char *const *columns,
                  GError **error)
{
    g_autoptr(ScgClient) client = client_for(cli, error);
    g_autoptr(json_t) items = client != NULL ? scg_client_list(client, path, key, error) : NULL;
    if (items == NULL)
        return false;
    if (cli->json) {
        scg_say_list(key, items);
        return true;
    }
    g_autoptr(ScgTextTable) table = scg_text_table_new(columns);
    for (size_t i = 0; i < json_array_size(items); i++) {
        for (const char *const *column = columns; *column != NULL; column++) {
            g_autofree char *text = cell_text(json_array_get(items, i), *column);
            scg_text_table_add(table, "%s", text);
        }
    }
    scg_text_table_print(table);
    return true;
}
