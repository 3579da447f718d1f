#include "cli/online/simple.h"

static bool run(ScgCli *cli, GError **error)
{
    static const char *const columns[] = {"name",    "full_name", "email",
                                          "invited", "scholars",  NULL};
    return scg_cli_parse(cli, NULL, 1, 1, error) &&
           scg_cli_list(cli, SCG_PATH("/labs/{}/members", cli->arguments[0]), "members", columns,
                        error);
}

const ScgCommand scg_command_lab_members = {
    .name = "lab members",
    .arguments = "LAB",
    .summary = "List your lab's members, and their scholars",
    .example = "scg lab members homework",
    .group = SCG_GROUP_ONLINE,
    .run = run,
};
