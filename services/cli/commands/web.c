#include "cli/client/simple.h"

static bool run(ScgCli *cli, GError **error)
{
    g_autofree char *user = NULL;
    const GOptionEntry options[] = {{"user", 0, 0, G_OPTION_ARG_FILENAME, &user,
                                     "For an administrator: whom the link signs in", "NAME"},
                                    G_OPTION_ENTRY_NULL};
    if (!scg_cli_parse(cli, options, 0, 0, error) || !scg_check_word("--user", user, error))
        return false;
    g_autoptr(ScgClient) client = scg_client_new(error);
    g_autoptr(json_t) body = json_pack("{ss?}", "user", user);
    g_autoptr(json_t) link =
        client != NULL ? scg_client_send(client, "POST", SCG_PATH("/sign-in-links"), body, error)
                       : NULL;
    if (link == NULL)
        return false;
    g_autofree char *url = g_strconcat(scg_client_url(client), scg_text_at(link, "path"), NULL);
    json_object_set_new(link, "url", json_string(url));
    return scg_cli_answer(cli, link, "%s", url);
}

const ScgCommand scg_command_web = {
    .name = "web",
    .arguments = "",
    .summary = "Print a link that opens the web app signed in; it works once, within a day",
    .example = "scg web\nscg web --user ada",
    .group = SCG_GROUP_ONLINE,
    .run = run,
};
