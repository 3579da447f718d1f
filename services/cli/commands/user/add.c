#include "cli/client/simple.h"

static bool run(ScgCli *cli, GError **error)
{
    g_autofree char *role = NULL;
    g_autofree char *full_name = NULL;
    g_autofree char *email = NULL;
    const GOptionEntry options[] = {
        {"role", 0, 0, G_OPTION_ARG_FILENAME, &role, "scholar (default), owner or admin", "ROLE"},
        {"full-name", 0, 0, G_OPTION_ARG_FILENAME, &full_name, "For gradebooks", "TEXT"},
        {"email", 0, 0, G_OPTION_ARG_FILENAME, &email, "For gradebooks", "ADDRESS"},
        G_OPTION_ENTRY_NULL};
    if (!scg_cli_parse(cli, options, 1, 1, error) || !scg_check_word("--role", role, error) ||
        !scg_check_word("--full-name", full_name, error) ||
        !scg_check_word("--email", email, error))
        return false;
    json_t *body = json_pack("{ss ss? ss? ss?}", "name", cli->arguments[0], "role", role,
                             "full_name", full_name, "email", email);
    g_autoptr(json_t) user = scg_cli_request(cli, "POST", SCG_PATH("/users"), body, error);
    return user != NULL && scg_cli_answer(cli, user,
                                          "Added %s, whose token is shown only now:\n  %s\nIt goes "
                                          "in SCG_TOKEN, or to `scg login URL --token`.",
                                          scg_text_at(user, "name"), scg_text_at(user, "token"));
}

const ScgCommand scg_command_user_add = {
    .name = "user add",
    .arguments = "NAME",
    .summary = "Make an account, and print its first token",
    .example = "scg user add ada --role owner",
    .group = SCG_GROUP_ONLINE,
    .run = run,
};
