#include "cli/client/fields.h"
#include "cli/client/settlings.h"
#include "cli/client/stored.h"
#include "cli/client/tournament.h"
#include "cli/output/output.h"

static void print_matches(const json_t *matches)
{
    g_autoptr(ScgTextTable) table =
        scg_text_table_new((const char *const[]){">Round", "First", "Second", "State", NULL});
    for (size_t i = 0; i < json_array_size(matches); i++) {
        const json_t *match = json_array_get(matches, i);
        scg_text_table_add(table, "%lld", scg_int_at(match, "round"));
        scg_text_table_add(table, "%s", scg_text_at(match, "first"));
        scg_text_table_add(table, "%s", scg_text_at(match, "second"));
        scg_text_table_add(table, "%s", scg_text_at(match, "state"));
    }
    scg_text_table_print(table);
}

static bool add_matches(ScgClient *client, const char *id, json_t *tournament, GError **error)
{
    json_t *matches =
        scg_client_list(client, SCG_PATH("/tournaments/{}/matches", id), "matches", error);
    return json_object_set_new(tournament, "matches", matches) == 0;
}

static bool run(ScgCli *cli, GError **error)
{
    gboolean matches = false;
    const GOptionEntry options[] = {
        {"matches", 0, 0, G_OPTION_ARG_NONE, &matches, "List the pairings too", NULL},
        G_OPTION_ENTRY_NULL};
    if (!scg_cli_parse(cli, options, 1, 1, error) || !scg_check_id("ID", cli->arguments[0], error))
        return false;
    const char *id = cli->arguments[0];
    g_autoptr(ScgClient) client = scg_client_new(error);
    g_autoptr(json_t) tournament =
        client != NULL ? scg_client_get(client, SCG_PATH("/tournaments/{}", id), error) : NULL;
    if (tournament == NULL || (matches && !add_matches(client, id, tournament, error)))
        return false;
    scg_report_tournament(cli, tournament);
    scg_report_settlings(cli, client, tournament);
    if (matches && !cli->json)
        print_matches(json_object_get(tournament, "matches"));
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
