#include "cli/client/settlings.h"
#include "cli/client/stored.h"
#include "cli/client/tournament.h"

static bool run(ScgCli *cli, GError **error)
{
    g_auto(ScgWaitOptions) waiting = {0};
    g_autofree char *entrants = NULL;
    g_autofree char *seed = NULL;
    const GOptionEntry options[] = {
        {"entrants", 0, 0, G_OPTION_ARG_FILENAME, &entrants,
         "avatars, hosted, people or all (default)", "WHO"},
        {"seed", 0, 0, G_OPTION_ARG_FILENAME, &seed, "Play the same games again", "N"},
        SCG_WAIT_OPTIONS(waiting),
        G_OPTION_ENTRY_NULL};
    if (!scg_cli_parse(cli, options, 1, G_MAXINT, error) ||
        !scg_check_word("--entrants", entrants, error) || !scg_check_word("--seed", seed, error))
        return false;
    g_autoptr(json_t) body =
        json_pack("{s[] ss* ss*}", "claims", "entrants", entrants, "seed", seed);
    for (int i = 1; i < cli->count; i++) {
        if (!scg_check_word("CLAIM", cli->arguments[i], error))
            return false;
        json_array_append_new(json_object_get(body, "claims"), json_string(cli->arguments[i]));
    }
    const char *lab = cli->arguments[0];
    g_autoptr(ScgClient) client = scg_client_for_lab(lab, error);
    return client != NULL && scg_run_settling(cli, client, SCG_PATH("/labs/{}/settlings", lab),
                                              body, &waiting, error);
}

const ScgCommand scg_command_settle = {
    .name = "settle",
    .arguments = "LAB [CLAIM...]",
    .summary = "Settle claims by play; by default, all that are played and not proved or settled",
    .example = "scg settle min-basis\nscg settle min-basis 3fa85f64",
    .group = SCG_GROUP_ONLINE,
    .run = run,
};
