#include "cli/client/client.h"
#include "cli/client/fields.h"
#include "cli/command.h"
#include "cli/output/output.h"

static void print_labs(const json_t *labs)
{
    if (json_array_size(labs) == 0) {
        scg_say("There are no labs yet. Try: scg lab push min-basis --with-avatars");
        return;
    }
    g_autoptr(ScgTextTable) table = scg_text_table_new((const char *const[]){
        "lab", ">version", ">scholars", ">tournaments", ">games", "families", NULL});
    for (size_t i = 0; i < json_array_size(labs); i++) {
        const json_t *lab = json_array_get(labs, i);
        scg_text_table_add(table, "%s", scg_text_at(lab, "name"));
        scg_text_table_add(table, "%lld", scg_int_at(lab, "version"));
        scg_text_table_add(table, "%lld", scg_int_at(lab, "scholar_count"));
        scg_text_table_add(table, "%lld", scg_int_at(lab, "tournament_count"));
        scg_text_table_add(table, "%lld", scg_int_at(lab, "game_count"));
        g_autofree char *families = scg_join_at(lab, "family_names", ", ");
        scg_text_table_add(table, "%s", families);
    }
    scg_text_table_print(table);
}

static bool run(ScgCli *cli, GError **error)
{
    if (!scg_cli_parse(cli, NULL, 0, 0, error))
        return false;
    g_autoptr(ScgClient) client = scg_client_new(error);
    g_autoptr(json_t) labs =
        client != NULL ? scg_client_list(client, SCG_PATH("/labs"), "labs", error) : NULL;
    if (labs == NULL)
        return false;
    if (cli->json)
        scg_say_list("labs", labs);
    else
        print_labs(labs);
    return true;
}

const ScgCommand scg_command_lab_list = {
    .name = "lab list",
    .arguments = "",
    .summary = "List the deployment's labs",
    .example = "scg lab list",
    .group = SCG_GROUP_ONLINE,
    .run = run,
};
