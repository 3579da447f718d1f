#include "cli/client/tournament.h"

static bool run(ScgCli *cli, GError **error)
{
    return scg_amend_scholars(cli, "withdraw", error);
}

const ScgCommand scg_command_tournament_withdraw = {
    .name = "tournament withdraw",
    .arguments = "ID [SCHOLAR...]",
    .summary = "Take scholars out of a tournament; by default, your own",
    .example = "scg tournament withdraw 1 novice",
    .group = SCG_GROUP_ONLINE,
    .run = run,
};
