#include "cli/client/tournament.h"

static bool run(ScgCli *cli, GError **error)
{
    return scg_amend_scholars(cli, "end-wait", error);
}

const ScgCommand scg_command_tournament_end_wait = {
    .name = "tournament end-wait",
    .arguments = "ID [SCHOLAR...]",
    .summary = "Stop waiting for scholars, who forfeit; by default, the silent ones",
    .example = "scg tournament end-wait 1",
    .group = SCG_GROUP_ONLINE,
    .run = run,
};
