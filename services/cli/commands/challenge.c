#include "cli/client/settlings.h"
#include "cli/client/stored.h"
#include "cli/client/tournament.h"

static bool run(ScgCli *cli, GError **error)
{
    g_auto(ScgWaitOptions) waiting = {0};
    g_autofree char *name = NULL;
    const GOptionEntry options[] = {{"name", 0, 0, G_OPTION_ARG_FILENAME, &name,
                                     "The avatar of yours that plays (default: you in person)",
                                     "AVATAR"},
                                    SCG_WAIT_OPTIONS(waiting),
                                    G_OPTION_ENTRY_NULL};
    if (!scg_cli_parse(cli, options, 2, 2, error) || !scg_check_word("--name", name, error) ||
        !scg_check_word("CLAIM", cli->arguments[1], error))
        return false;
    const char *lab = cli->arguments[0];
    g_autoptr(json_t) body = json_pack("{ss*}", "name", name);
    g_autoptr(ScgClient) client = scg_client_for_lab(lab, error);
    return client != NULL &&
           scg_run_settling(cli, client,
                            SCG_PATH("/labs/{}/claims/{}/challenges", lab, cli->arguments[1]), body,
                            &waiting, error);
}

const ScgCommand scg_command_challenge = {
    .name = "challenge",
    .arguments = "LAB CLAIM",
    .summary = "Take the other side of a settled claim, against those who stand for it",
    .example = "scg challenge min-basis 3fa85f64 --name my-avatar",
    .group = SCG_GROUP_ONLINE,
    .run = run,
};
