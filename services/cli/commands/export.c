#include "cli/command.h"
#include "cli/online/stored.h"

#include <stdio.h>

static bool run(ScgCli *cli, GError **error)
{
    g_autofree char *tournament = NULL;
    const GOptionEntry options[] = {SCG_TOURNAMENT_OPTION(tournament), G_OPTION_ENTRY_NULL};
    if (!scg_cli_parse(cli, options, 1, 1, error) ||
        !scg_check_id("--tournament", tournament, error))
        return false;
    g_autoptr(ScgClient) client = scg_client_for_lab(cli->arguments[0], error);
    if (client == NULL)
        return false;
    gint64 count = scg_print_games(client, cli->arguments[0], tournament, "", "\n", error);
    if (count > 0)
        putchar('\n');
    return count >= 0;
}

const ScgCommand scg_command_export = {
    .name = "export",
    .arguments = "LAB",
    .summary = "Print a lab's games as JSON, one a line, in the order in which they took effect",
    .example = "scg export min-basis > games.jsonl",
    .group = SCG_GROUP_ONLINE,
    .run = run,
};
