#include "cli/client/stored.h"
#include "cli/client/tournament.h"

static bool run(ScgCli *cli, GError **error)
{
    g_autofree char *timeout = NULL;
    const GOptionEntry options[] = {SCG_TIMEOUT_OPTION(timeout), G_OPTION_ENTRY_NULL};
    gint64 timeout_us;
    if (!scg_cli_parse(cli, options, 1, 1, error) ||
        !scg_check_id("ID", cli->arguments[0], error) ||
        !scg_read_timeout(timeout, &timeout_us, error))
        return false;
    g_autoptr(ScgClient) client = scg_client_new(error);
    g_autoptr(json_t) tournament =
        client != NULL ? scg_wait_for_tournament(client, cli->arguments[0], timeout_us, error)
                       : NULL;
    if (tournament == NULL)
        return false;
    scg_note_warning(tournament);
    scg_report_end(cli, client, tournament);
    return true;
}

const ScgCommand scg_command_tournament_wait = {
    .name = "tournament wait",
    .arguments = "ID",
    .summary = "Wait until a tournament is over and its results are in",
    .example = "scg tournament wait 1 --timeout 600",
    .group = SCG_GROUP_ONLINE,
    .run = run,
};
