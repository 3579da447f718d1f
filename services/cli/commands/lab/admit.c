#include "cli/client/simple.h"

static bool run(ScgCli *cli, GError **error)
{
    if (!scg_cli_parse(cli, NULL, 2, 2, error))
        return false;
    const char *lab = cli->arguments[0];
    const char *user = cli->arguments[1];
    g_autoptr(json_t) member =
        scg_cli_request(cli, "PUT", SCG_PATH("/labs/{}/members/{}", lab, user), NULL, error);
    return member != NULL && scg_cli_answer(cli, member, "%s is a member of %s.", user, lab);
}

const ScgCommand scg_command_lab_admit = {
    .name = "lab admit",
    .arguments = "LAB USER",
    .summary = "Let a user into your lab",
    .example = "scg lab admit homework ada",
    .group = SCG_GROUP_ONLINE,
    .run = run,
};
