#include "cli/client/stored.h"
#include "cli/client/tournament.h"

static bool run(ScgCli *cli, GError **error)
{
    g_autoptr(ScgClient) client = scg_client_for_id_command(cli, error);
    g_autoptr(json_t) nothing = json_object();
    return client != NULL && scg_amend_tournament(cli, client, "cancel", nothing, error);
}

const ScgCommand scg_command_tournament_cancel = {
    .name = "tournament cancel",
    .arguments = "ID",
    .summary = "End a tournament now; the games that it has stored stand",
    .example = "scg tournament cancel 1",
    .group = SCG_GROUP_ONLINE,
    .run = run,
};
