#include "cli/client/simple.h"

static bool run(ScgCli *cli, GError **error)
{
    if (!scg_cli_parse(cli, NULL, 1, 1, error))
        return false;
    g_autoptr(json_t) worker =
        scg_cli_request(cli, "DELETE", SCG_PATH("/workers/{}", cli->arguments[0]), NULL, error);
    return worker != NULL &&
           scg_cli_answer(cli, worker,
                          "Revoked the key of %s. Others will play the matches that it has.",
                          scg_text_at(worker, "name"));
}

const ScgCommand scg_command_worker_revoke = {
    .name = "worker revoke",
    .arguments = "NAME",
    .summary = "Shut a worker's key out of the running bus",
    .example = "scg worker revoke room-12",
    .group = SCG_GROUP_DEPLOYMENT,
    .run = run,
};
