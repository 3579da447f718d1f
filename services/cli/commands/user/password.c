#include "cli/client/login.h"
#include "cli/client/simple.h"

static bool run(ScgCli *cli, GError **error)
{
    if (!scg_cli_parse(cli, NULL, 0, 0, error))
        return false;
    g_autoptr(json_t) me = scg_cli_request(cli, "GET", SCG_PATH("/me"), NULL, error);
    if (me == NULL)
        return false;
    bool has_password = scg_true_at(me, "has_password");
    g_autofree char *present =
        has_password ? scg_ask_secret("Present password", false, error) : NULL;
    g_autofree char *chosen =
        !has_password || present != NULL ? scg_ask_secret("New password", true, error) : NULL;
    if (chosen == NULL)
        return false;
    json_t *body = json_pack("{ss ss?}", "password", chosen, "present_password", present);
    g_autoptr(json_t) done = scg_cli_request(cli, "PUT", SCG_PATH("/me/password"), body, error);
    return done != NULL &&
           scg_cli_answer(cli, done, "The password of %s is set.", scg_text_at(me, "name"));
}

const ScgCommand scg_command_user_password = {
    .name = "user password",
    .arguments = "",
    .summary = "Set your password, and sign out elsewhere",
    .example = "scg user password",
    .group = SCG_GROUP_ONLINE,
    .run = run,
};
