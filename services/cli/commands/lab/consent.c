#include "cli/client/stored.h"
#include "cli/command.h"
#include "cli/output/output.h"

static bool run(ScgCli *cli, GError **error)
{
    gboolean play = false;
    gboolean withdraw = false;
    const GOptionEntry options[] = {
        {"play", 0, 0, G_OPTION_ARG_NONE, &play,
         "Also let it start tournaments on pending images and conflicts", NULL},
        {"withdraw", 0, 0, G_OPTION_ARG_NONE, &withdraw, "Take the consent back", NULL},
        G_OPTION_ENTRY_NULL};
    if (!scg_cli_parse(cli, options, 2, 2, error))
        return false;
    if (play && withdraw)
        return scg_fail(error, SCG_ERROR_USAGE, "give --play or --withdraw, not both");
    const char *lab = cli->arguments[0];
    const char *metalab = cli->arguments[1];
    g_autoptr(ScgClient) client =
        scg_check_word("METALAB", metalab, error) ? scg_client_for_lab(lab, error) : NULL;
    if (client == NULL)
        return false;
    g_autoptr(json_t) body = json_pack("{sb sb}", "consent", !withdraw, "play", play);
    g_autoptr(json_t) consent =
        scg_client_send(client, "PUT", SCG_PATH("/labs/{}/consents/{}", lab, metalab), body, error);
    if (consent == NULL)
        return false;
    if (cli->json)
        scg_say_json(consent);
    else if (withdraw)
        scg_say("%s no longer has your consent for %s.", metalab, lab);
    else
        scg_say("%s may enter images and lifted moves in %s, %s.", metalab, lab,
                play ? "and have them played" : "but not have them played");
    return true;
}

const ScgCommand scg_command_lab_consent = {
    .name = "lab consent",
    .arguments = "LAB METALAB",
    .summary = "Let a meta-lab enter claims and lifted moves in your lab",
    .example = "scg lab consent dag-sources basis-to-sources --play",
    .group = SCG_GROUP_ONLINE,
    .run = run,
};
