#include "cli/client/fields.h"
#include "cli/client/stored.h"
#include "cli/output/output.h"

static void print_tournaments(const json_t *tournaments)
{
    g_autoptr(ScgTextTable) table = scg_text_table_new(
        (const char *const[]){">ID", "State", "Format", "Claims", ">Games", "Start", NULL});
    for (size_t i = 0; i < json_array_size(tournaments); i++) {
        const json_t *tournament = json_array_get(tournaments, i);
        scg_text_table_add(table, "%lld", scg_int_at(tournament, "id"));
        scg_text_table_add(table, "%s", scg_text_at(tournament, "state"));
        scg_text_table_add(table, "%s", scg_text_at(tournament, "format"));
        scg_text_table_add(table, "%s", scg_text_at(tournament, "claims"));
        scg_text_table_add(table, "%lld", scg_int_at(tournament, "games"));
        scg_text_table_add(table, "%s", scg_text_at(tournament, "starts_at"));
    }
    scg_text_table_print(table);
}

static bool run(ScgCli *cli, GError **error)
{
    if (!scg_cli_parse(cli, NULL, 1, 1, error))
        return false;
    const char *lab = cli->arguments[0];
    g_autoptr(ScgClient) client = scg_client_for_lab(lab, error);
    if (client == NULL)
        return false;
    g_autoptr(json_t) tournaments =
        scg_client_list(client, SCG_PATH("/labs/{}/tournaments", lab), "tournaments", error);
    if (tournaments == NULL)
        return false;
    if (cli->json)
        scg_say_list("tournaments", tournaments);
    else
        print_tournaments(tournaments);
    return true;
}

const ScgCommand scg_command_tournament_list = {
    .name = "tournament list",
    .arguments = "LAB",
    .summary = "List a lab's tournaments, the newest first",
    .example = "scg tournament list min-basis",
    .group = SCG_GROUP_ONLINE,
    .run = run,
};
