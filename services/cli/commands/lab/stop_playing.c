#include "cli/client/simple.h"

static bool run(ScgCli *cli, GError **error)
{
    if (!scg_cli_parse(cli, NULL, 1, 1, error))
        return false;
    const char *lab = cli->arguments[0];
    g_autoptr(json_t) left =
        scg_cli_request(cli, "DELETE", SCG_PATH("/labs/{}/person", lab), NULL, error);
    return left != NULL && scg_cli_answer(cli, left, "You are not entered in %s in person.", lab);
}

const ScgCommand scg_command_lab_stop_playing = {
    .name = "lab stop-playing",
    .arguments = "LAB",
    .summary = "Give up your entry in person, which frees it for an avatar",
    .example = "scg lab stop-playing homework",
    .group = SCG_GROUP_ONLINE,
    .run = run,
};
