#include "cli/client/simple.h"

static bool run(ScgCli *cli, GError **error)
{
    g_autofree char *role = NULL;
    const GOptionEntry options[] = {
        {"role", 0, 0, G_OPTION_ARG_FILENAME, &role, "scholar, owner or admin", "ROLE"},
        G_OPTION_ENTRY_NULL};
    if (!scg_cli_parse(cli, options, 1, 1, error) || !scg_check_word("--role", role, error))
        return false;
    if (role == NULL)
        return scg_fail(error, SCG_ERROR_USAGE, "give --role");
    g_autoptr(json_t) user =
        scg_cli_request(cli, "PUT", SCG_PATH("/users/{}/role", cli->arguments[0]),
                        json_pack("{ss}", "role", role), error);
    return user != NULL &&
           scg_cli_answer(cli, user, "%s now has the role %s.", scg_text_at(user, "name"), role);
}

const ScgCommand scg_command_user_set = {
    .name = "user set",
    .arguments = "NAME --role ROLE",
    .summary = "Change what a user may do",
    .example = "scg user set ada --role owner",
    .group = SCG_GROUP_ONLINE,
    .run = run,
};
