#include "cli/client/simple.h"

static bool run(ScgCli *cli, GError **error)
{
    if (!scg_cli_parse(cli, NULL, 1, 1, error) || !scg_check_id("ID", cli->arguments[0], error))
        return false;
    g_autoptr(json_t) token =
        scg_cli_request(cli, "DELETE", SCG_PATH("/tokens/{}", cli->arguments[0]), NULL, error);
    return token != NULL &&
           scg_cli_answer(cli, token, "Revoked the token \"%s\".", scg_text_at(token, "name"));
}

const ScgCommand scg_command_token_revoke = {
    .name = "token revoke",
    .arguments = "ID",
    .summary = "Revoke one of your tokens",
    .example = "scg token revoke 4",
    .group = SCG_GROUP_ONLINE,
    .run = run,
};
