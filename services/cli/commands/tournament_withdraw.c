#include "cli/online/stored.h"
#include "cli/online/tournament.h"

static bool run(ScgCli *cli, GError **error)
{
    if (!scg_cli_parse(cli, NULL, 1, G_MAXINT, error) ||
        !scg_check_id("ID", cli->arguments[0], error))
        return false;
    g_autoptr(json_t) body = json_pack("{s[]}", "scholars");
    for (int i = 1; i < cli->count; i++) {
        if (!scg_check_word("SCHOLAR", cli->arguments[i], error))
            return false;
        json_array_append_new(json_object_get(body, "scholars"), json_string(cli->arguments[i]));
    }
    g_autoptr(ScgClient) client = scg_client_new(error);
    return client != NULL && scg_amend_tournament(cli, client, "withdraw", body, error);
}

const ScgCommand scg_command_tournament_withdraw = {
    .name = "tournament withdraw",
    .arguments = "ID [SCHOLAR...]",
    .summary = "Take scholars out of a tournament; by default, your own",
    .example = "scg tournament withdraw 1 novice",
    .group = SCG_GROUP_ONLINE,
    .run = run,
};
