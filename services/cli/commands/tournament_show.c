#include "cli/online/stored.h"
#include "cli/online/tournament.h"

static bool run(ScgCli *cli, GError **error)
{
    g_autoptr(ScgClient) client = scg_client_for_id_command(cli, error);
    if (client == NULL)
        return false;
    g_autoptr(json_t) tournament =
        scg_client_get(client, SCG_PATH("/tournaments/{}", cli->arguments[0]), error);
    if (tournament == NULL)
        return false;
    scg_report_tournament(cli, tournament);
    scg_note_warning(tournament);
    scg_note_missing_services(tournament);
    return true;
}

const ScgCommand scg_command_tournament_show = {
    .name = "tournament show",
    .arguments = "ID",
    .summary = "Tell how far a tournament has come",
    .example = "scg tournament show 1",
    .group = SCG_GROUP_ONLINE,
    .run = run,
};
