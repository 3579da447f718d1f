#include "cli/client/simple.h"

static bool enter_if_new(const ScgCli *cli, const char *lab, const char *avatar, GError **error)
{
    ScgPath path = SCG_PATH("/labs/{}/avatars/{}", lab, avatar);
    g_autoptr(json_t) entered = scg_cli_request(cli, "GET", path, NULL, error);
    if (entered == NULL && g_error_matches(*error, SCG_ERROR, SCG_ERROR_NOT_FOUND)) {
        g_clear_error(error);
        entered = scg_cli_request(cli, "PUT", path, json_pack("{ss}", "kind", "remote"), error);
    }
    return entered != NULL;
}

static bool run(ScgCli *cli, GError **error)
{
    g_autofree char *lab = NULL;
    g_autofree char *avatar = NULL;
    const GOptionEntry options[] = {
        {"lab", 0, 0, G_OPTION_ARG_FILENAME, &lab, "With --avatar: the avatar's lab", "LAB"},
        {"avatar", 0, 0, G_OPTION_ARG_FILENAME, &avatar,
         "Limit it to playing as this remote avatar, which is entered if it is new", "NAME"},
        G_OPTION_ENTRY_NULL};
    if (!scg_cli_parse(cli, options, 1, 1, error) || !scg_check_word("--lab", lab, error) ||
        !scg_check_word("--avatar", avatar, error))
        return false;
    if ((lab == NULL) != (avatar == NULL))
        return scg_fail(error, SCG_ERROR_USAGE, "give --lab and --avatar together");
    if (lab != NULL && !enter_if_new(cli, lab, avatar, error))
        return false;
    g_autoptr(json_t) issued = scg_cli_request(
        cli, "POST",
        lab != NULL ? SCG_PATH("/labs/{}/avatars/{}/tokens", lab, avatar) : SCG_PATH("/tokens"),
        json_pack("{ss}", "name", cli->arguments[0]), error);
    return issued != NULL && scg_cli_answer(cli, issued, "%s", scg_text_at(issued, "token"));
}

const ScgCommand scg_command_token_new = {
    .name = "token new",
    .arguments = "NAME",
    .summary = "Make a token for a script, and print it this once",
    .example = "scg token new laptop\n"
               "scg token new cluster --lab min-basis --avatar mine",
    .group = SCG_GROUP_ONLINE,
    .run = run,
};
