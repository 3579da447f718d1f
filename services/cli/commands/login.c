#include "cli/client/login.h"
#include "cli/client/simple.h"

/* Each way in gives {"name", "token"}. */
static json_t *by_token(ScgClient *client, GError **error)
{
    const char *given = g_getenv("SCG_TOKEN");
    g_autofree char *token =
        given != NULL && *given != '\0' ? g_strdup(given) : scg_ask_secret("Token", false, error);
    if (token == NULL || !scg_client_use_token(client, token, error))
        return NULL;
    json_t *me = scg_client_get(client, SCG_PATH("/me"), error);
    json_object_set_new(me, "token", json_string(g_strstrip(token)));
    return me;
}

static json_t *by_password(ScgClient *client, const char *name, const char *invitation, bool is_new,
                           GError **error)
{
    g_autofree char *password =
        scg_ask_secret(is_new ? "Choose a password" : "Password", is_new, error);
    if (password == NULL)
        return NULL;
    g_autoptr(json_t) body =
        json_pack("{ss* ss* ss}", "name", name, "invitation", invitation, "password", password);
    return scg_client_send(client, "POST", SCG_PATH(is_new ? "/signup" : "/login"), body, error);
}

static bool run(ScgCli *cli, GError **error)
{
    g_autofree char *name = NULL;
    g_autofree char *invitation = NULL;
    gboolean signup = false;
    gboolean token = false;
    const GOptionEntry options[] = {
        {"name", 0, 0, G_OPTION_ARG_FILENAME, &name,
         "Your user name; the password is asked for, or read from stdin", "NAME"},
        {"signup", 0, 0, G_OPTION_ARG_NONE, &signup, "With --name: make the account", NULL},
        {"invitation", 0, 0, G_OPTION_ARG_FILENAME, &invitation,
         "Take up an invitation, and choose a password", "CODE"},
        {"token", 0, 0, G_OPTION_ARG_NONE, &token,
         "Use a token: SCG_TOKEN, else asked for as a password is", NULL},
        G_OPTION_ENTRY_NULL};
    if (!scg_cli_parse(cli, options, 1, 1, error) || !scg_check_word("--name", name, error) ||
        !scg_check_word("--invitation", invitation, error))
        return false;
    token |= name == NULL && invitation == NULL && g_getenv("SCG_TOKEN") != NULL;
    if ((name != NULL) + (invitation != NULL) + token != 1 || (signup && name == NULL))
        return scg_fail(
            error, SCG_ERROR_USAGE,
            "give one of --name (with --signup if you are new), --invitation and --token");
    g_autoptr(ScgClient) client = scg_client_new_visitor(cli->arguments[0], error);
    if (client == NULL)
        return false;
    g_autoptr(json_t) user =
        token ? by_token(client, error)
              : by_password(client, name, invitation, signup || invitation != NULL, error);
    const char *url = scg_client_url(client);
    if (user == NULL ||
        !scg_login_save(url, scg_text_at(user, "name"), scg_text_at(user, "token"), error))
        return false;
    g_autoptr(json_t) answer = json_pack("{ss ss}", "url", url, "name", scg_text_at(user, "name"));
    return scg_cli_answer(cli, answer,
                          "Signed in to %s as %s. Commands go there until `scg logout`.", url,
                          scg_text_at(user, "name"));
}

const ScgCommand scg_command_login = {
    .name = "login",
    .arguments = "URL",
    .summary = "Sign in to a deployment, or sign up; later commands go there",
    .example = "scg login https://scg.example.org --name ada\n"
               "scg login https://scg.example.org --name ada --signup\n"
               "scg login https://scg.example.org --invitation CODE",
    .group = SCG_GROUP_ONLINE,
    .run = run,
};
