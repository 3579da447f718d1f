#include "cli/client/simple.h"

static bool run(ScgCli *cli, GError **error)
{
    gboolean play = false;
    const GOptionEntry options[] = {
        {"play", 0, 0, G_OPTION_ARG_NONE, &play, "Also enter yourself, as a person", NULL},
        G_OPTION_ENTRY_NULL};
    if (!scg_cli_parse(cli, options, 1, 1, error))
        return false;
    const char *name = cli->arguments[0];
    g_autoptr(json_t) joined = scg_cli_request(cli, "POST", SCG_PATH("/labs/{}/join", name),
                                               json_pack("{sb}", "play", play), error);
    g_autoptr(json_t) lab =
        joined != NULL ? scg_cli_request(cli, "GET", SCG_PATH("/labs/{}", name), NULL, error)
                       : NULL;
    if (lab == NULL)
        return false;
    g_autofree char *terms = scg_joining_terms(lab);
    scg_note("%s", terms);
    return scg_cli_answer(cli, joined,
                          play ? "You are in %s, as a person. To play: scg play --online %s"
                               : "You are in %s. To work on it here: scg lab pull %s",
                          name, name);
}

const ScgCommand scg_command_lab_join = {
    .name = "lab join",
    .arguments = "LAB",
    .summary = "Join a lab, or accept an invitation to it, so that you can enter avatars",
    .example = "scg lab join min-basis\n"
               "scg lab join saddle-point --play",
    .group = SCG_GROUP_ONLINE,
    .run = run,
};
