#include "cli/client/simple.h"

static bool run(ScgCli *cli, GError **error)
{
    if (!scg_cli_parse(cli, NULL, 1, 1, error))
        return false;
    const char *name = cli->arguments[0];
    g_autoptr(json_t) reset =
        scg_cli_request(cli, "POST", SCG_PATH("/users/{}/reset", name), NULL, error);
    return reset != NULL && scg_cli_answer(cli, reset,
                                           "%s is signed out everywhere, and sets a new password "
                                           "with:\n  scg login URL --invitation %s",
                                           name, scg_text_at(reset, "invitation"));
}

const ScgCommand scg_command_user_reset = {
    .name = "user reset",
    .arguments = "NAME",
    .summary = "Drop a user's password and tokens, and print an invitation to set a new one",
    .example = "scg user reset ada",
    .group = SCG_GROUP_ONLINE,
    .run = run,
};
