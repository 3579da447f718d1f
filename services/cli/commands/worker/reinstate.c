#include "cli/client/simple.h"

static bool run(ScgCli *cli, GError **error)
{
    if (!scg_cli_parse(cli, NULL, 1, 1, error))
        return false;
    g_autoptr(json_t) worker = scg_cli_request(
        cli, "POST", SCG_PATH("/workers/{}/reinstate", cli->arguments[0]), NULL, error);
    return worker != NULL &&
           scg_cli_answer(cli, worker, "%s gets work again.", scg_text_at(worker, "name"));
}

const ScgCommand scg_command_worker_reinstate = {
    .name = "worker reinstate",
    .arguments = "NAME",
    .summary = "Give work again to a referee that was set aside",
    .example = "scg worker reinstate room-12",
    .group = SCG_GROUP_DEPLOYMENT,
    .run = run,
};
