#include "cli/client/simple.h"

static bool run(ScgCli *cli, GError **error)
{
    static const char *const columns[] = {"name", "role", "full_name", "email", "invited", NULL};
    return scg_cli_parse(cli, NULL, 0, 0, error) &&
           scg_cli_list(cli, SCG_PATH("/users"), "users", columns, error);
}

const ScgCommand scg_command_user_list = {
    .name = "user list",
    .arguments = "",
    .summary = "List the deployment's users",
    .example = "scg user list",
    .group = SCG_GROUP_ONLINE,
    .run = run,
};
