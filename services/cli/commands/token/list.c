#include "cli/client/simple.h"

static bool run(ScgCli *cli, GError **error)
{
    static const char *const columns[] = {"id",         "name",    "lab", "scholar",
                                          "created_at", "current", NULL};
    return scg_cli_parse(cli, NULL, 0, 0, error) &&
           scg_cli_list(cli, SCG_PATH("/tokens"), "tokens", columns, error);
}

const ScgCommand scg_command_token_list = {
    .name = "token list",
    .arguments = "",
    .summary = "List your tokens",
    .example = "scg token list",
    .group = SCG_GROUP_ONLINE,
    .run = run,
};
