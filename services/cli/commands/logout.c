#include "cli/client/login.h"
#include "cli/client/simple.h"

static bool run(ScgCli *cli, GError **error)
{
    if (!scg_cli_parse(cli, NULL, 0, 0, error))
        return false;
    g_autoptr(json_t) login = scg_login_load();
    if (login == NULL)
        return scg_fail(error, SCG_ERROR_NOT_FOUND, "nobody is signed in");
    scg_login_forget();
    g_autoptr(GError) failure = NULL;
    g_autoptr(ScgClient) client = scg_client_new_visitor(scg_text_at(login, "url"), &failure);
    if (client != NULL && scg_client_use_token(client, scg_text_at(login, "token"), &failure)) {
        scg_client_set_patience(client, 0);
        json_decref(scg_client_send(client, "DELETE", SCG_PATH("/tokens/current"), NULL, &failure));
    }
    if (failure != NULL)
        scg_note("Warning: the token is forgotten, but was not revoked: %s", failure->message);
    json_object_del(login, "token");
    return scg_cli_answer(cli, login, "%s is signed out of %s.", scg_text_at(login, "name"),
                          scg_text_at(login, "url"));
}

const ScgCommand scg_command_logout = {
    .name = "logout",
    .arguments = "",
    .summary = "Revoke and forget the token of `scg login`",
    .example = "scg logout",
    .group = SCG_GROUP_ONLINE,
    .run = run,
};
