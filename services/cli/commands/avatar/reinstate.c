#include "cli/client/fields.h"
#include "cli/client/stored.h"
#include "cli/output/output.h"

static bool run(ScgCli *cli, GError **error)
{
    if (!scg_cli_parse(cli, NULL, 2, 2, error) || !scg_check_word("NAME", cli->arguments[1], error))
        return false;
    const char *lab = cli->arguments[0];
    const char *name = cli->arguments[1];
    g_autoptr(ScgClient) client = scg_client_for_lab(lab, error);
    if (client == NULL)
        return false;
    g_autoptr(json_t) done = scg_client_send(
        client, "DELETE", SCG_PATH("/labs/{}/avatars/{}/suspension", lab, name), NULL, error);
    if (done == NULL)
        return false;
    if (cli->json)
        scg_say_json(done);
    else
        scg_say("%s %s.", name,
                scg_true_at(done, "changed") ? "may play again" : "was not suspended");
    return true;
}

const ScgCommand scg_command_avatar_reinstate = {
    .name = "avatar reinstate",
    .arguments = "LAB NAME",
    .summary = "Let an avatar that was suspended for an invalid solution play again",
    .example = "scg avatar reinstate gale-shapley clever",
    .group = SCG_GROUP_ONLINE,
    .run = run,
};
