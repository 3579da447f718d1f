#include "cli/client/simple.h"

static bool run(ScgCli *cli, GError **error)
{
    if (!scg_cli_parse(cli, NULL, 1, 1, error))
        return false;
    const char *lab = cli->arguments[0];
    g_autoptr(json_t) declined =
        scg_cli_request(cli, "DELETE", SCG_PATH("/me/invitations/{}", lab), NULL, error);
    return declined != NULL && scg_cli_answer(cli, declined, "You are not invited to %s.", lab);
}

const ScgCommand scg_command_lab_decline = {
    .name = "lab decline",
    .arguments = "LAB",
    .summary = "Turn down an invitation to a lab",
    .example = "scg lab decline homework",
    .group = SCG_GROUP_ONLINE,
    .run = run,
};
