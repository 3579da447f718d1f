#include "cli/client/fields.h"
#include "cli/client/stored.h"
#include "cli/command.h"
#include "cli/output/output.h"

static void print_logs(const json_t *logs)
{
    if (json_array_size(logs) == 0)
        scg_note("Nothing was printed, and no error was raised.");
    for (size_t i = 0; i < json_array_size(logs); i++) {
        const json_t *log = json_array_get(logs, i);
        g_autofree char *text = g_strchomp(g_strdup(scg_text_at(log, "text")));
        scg_say("%s== %s, tournament %lld, round %lld, match %lld\n%s", i > 0 ? "\n" : "",
                scg_text_at(log, "name"), scg_int_at(log, "tournament"), scg_int_at(log, "round"),
                scg_int_at(log, "match"), text);
    }
}

static bool run(ScgCli *cli, GError **error)
{
    g_autofree char *name = NULL;
    const GOptionEntry options[] = {
        {"name", 0, 0, G_OPTION_ARG_FILENAME, &name, "Only this avatar's", "NAME"},
        G_OPTION_ENTRY_NULL};
    if (!scg_cli_parse(cli, options, 1, 1, error) || !scg_check_word("--name", name, error))
        return false;
    const char *lab = cli->arguments[0];
    g_autoptr(ScgClient) client = scg_client_for_lab(lab, error);
    if (client == NULL)
        return false;
    g_autoptr(json_t) logs =
        scg_client_list(client, SCG_PATH("/labs/{}/logs?name={}", lab, name), "logs", error);
    if (logs == NULL)
        return false;
    if (cli->json)
        scg_say_list("logs", logs);
    else
        print_logs(logs);
    return true;
}

const ScgCommand scg_command_avatar_logs = {
    .name = "avatar logs",
    .arguments = "LAB",
    .summary = "Show what avatars printed in their latest matches, and their errors",
    .example = "scg avatar logs min-basis --name clever",
    .group = SCG_GROUP_ONLINE,
    .run = run,
};
