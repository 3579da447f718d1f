#include "cli/client/settlings.h"
#include "cli/client/simple.h"

static bool run(ScgCli *cli, GError **error)
{
    g_autoptr(ScgClient) client =
        scg_cli_parse(cli, NULL, 0, 0, error) ? scg_client_new(error) : NULL;
    g_autoptr(json_t) me = client != NULL ? scg_client_get(client, SCG_PATH("/me"), error) : NULL;
    if (me == NULL)
        return false;
    scg_note_defences(client);
    json_object_set_new(me, "url", json_string(scg_client_url(client)));
    const json_t *invitations = json_object_get(me, "invited_to");
    for (size_t i = 0; i < json_array_size(invitations); i++) {
        const char *lab = scg_text_at(json_array_get(invitations, i), "lab");
        scg_note("%s invites you to %s. To accept, and let them see your full name and address: "
                 "scg lab join %s. Or: scg lab decline %s",
                 scg_text_at(json_array_get(invitations, i), "owner"), lab, lab, lab);
    }
    return scg_cli_answer(cli, me, "%s (%s) at %s", scg_text_at(me, "name"),
                          scg_text_at(me, "role"), scg_client_url(client));
}

const ScgCommand scg_command_whoami = {
    .name = "whoami",
    .arguments = "",
    .summary = "Tell which account commands act for, and where",
    .example = "scg whoami",
    .group = SCG_GROUP_ONLINE,
    .run = run,
};
