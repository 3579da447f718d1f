#include "cli/client/simple.h"

static void print_levelling(const char *lab, const json_t *state, bool just_published)
{
    json_int_t published = scg_int_at(state, "published");
    if (scg_json_string(state, "quiet_since") == NULL)
        scg_say("%s has had no games yet.", lab);
    else if (!scg_true_at(state, "stable"))
        scg_say("%s will be stable at %.19s UTC, unless there is a breakthrough before.", lab,
                scg_text_at(state, "stable_at"));
    else
        scg_say("%s is stable: it has had no breakthrough since %.19s UTC.%s", lab,
                scg_text_at(state, "quiet_since"),
                just_published ? "" : " With --publish its owner can level the boats.");
    if (published > 0 || just_published)
        scg_say("%lld scholar%s published. Members can read them with: scg lab published %s",
                published, published == 1 ? " is" : "s are", lab);
}

static bool run(ScgCli *cli, GError **error)
{
    gboolean publish = false;
    const GOptionEntry options[] = {
        {"publish", 0, 0, G_OPTION_ARG_NONE, &publish,
         "Show avatars' source and people's notes to the lab's members, for good", NULL},
        G_OPTION_ENTRY_NULL};
    if (!scg_cli_parse(cli, options, 1, 1, error))
        return false;
    const char *lab = cli->arguments[0];
    g_autoptr(json_t) state =
        publish ? scg_cli_request(cli, "POST", SCG_PATH("/labs/{}/publications", lab),
                                  json_object(), error)
                : scg_cli_request(cli, "GET", SCG_PATH("/labs/{}/levelling", lab), NULL, error);
    if (state != NULL && cli->json)
        scg_say_json(state);
    else if (state != NULL)
        print_levelling(lab, state, publish);
    return state != NULL;
}

const ScgCommand scg_command_lab_level = {
    .name = "lab level",
    .arguments = "LAB",
    .summary = "Say whether a lab is stable, and if so let its owner publish how its scholars play",
    .example = "scg lab level max-cut\nscg lab level max-cut --publish",
    .group = SCG_GROUP_ONLINE,
    .run = run,
};
