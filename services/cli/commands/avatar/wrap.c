#include "cli/client/avatar_check.h"
#include "cli/client/fields.h"
#include "cli/client/stored.h"
#include "cli/command.h"
#include "cli/output/output.h"

static json_t *fetch_wrapped(ScgClient *client, const char *metalab, const char *family,
                             const char *avatar, GError **error)
{
    g_autoptr(ScgOpenLab) lab = scg_fetch_lab(client, metalab, error);
    const ScgFamily *reduction = lab != NULL ? scg_lab_family(lab->lab, family, error) : NULL;
    if (reduction == NULL)
        return NULL;
    return scg_client_get(
        client,
        SCG_PATH("/labs/{}/reductions/{}/wrapped/{}", metalab, scg_family_name(reduction), avatar),
        error);
}

static bool run(ScgCli *cli, GError **error)
{
    g_autofree char *family = NULL;
    g_autofree char *name = NULL;
    const GOptionEntry options[] = {{"family", 0, 0, G_OPTION_ARG_FILENAME, &family,
                                     "The reduction (default: the last)", "REDUCTION"},
                                    {"name", 0, 0, G_OPTION_ARG_FILENAME, &name,
                                     "Its name there (default: LAB.AVATAR)", "NAME"},
                                    G_OPTION_ENTRY_NULL};
    if (!scg_cli_parse(cli, options, 2, 2, error) || !scg_check_word("--name", name, error) ||
        !scg_check_word("AVATAR", cli->arguments[1], error))
        return false;
    const char *avatar = cli->arguments[1];
    g_autoptr(ScgClient) client = scg_client_for_lab(cli->arguments[0], error);
    g_autoptr(json_t) wrapped =
        client != NULL ? fetch_wrapped(client, cli->arguments[0], family, avatar, error) : NULL;
    if (wrapped == NULL)
        return false;
    const char *lab_name = scg_text_at(wrapped, "lab");
    const char *source = scg_text_at(wrapped, "source");
    if (name == NULL)
        name = g_strconcat(scg_text_at(wrapped, "from"), ".", avatar, NULL);
    g_autoptr(ScgOpenLab) lab = scg_fetch_lab(client, lab_name, error);
    if (lab == NULL || !scg_check_avatar_loads(lab, name, source, error))
        return false;
    g_autoptr(json_t) body =
        json_pack("{ss sb}", "source", source, "private", scg_true_at(wrapped, "private"));
    g_autoptr(json_t) pushed = scg_client_send(
        client, "PUT", SCG_PATH("/labs/{}/avatars/{}", lab_name, name), body, error);
    if (pushed != NULL && cli->json)
        scg_say_json(pushed);
    else if (pushed != NULL)
        scg_say("%s plays in %s as %s, version %lld.", avatar, lab_name, name,
                scg_int_at(pushed, "version"));
    return pushed != NULL;
}

const ScgCommand scg_command_avatar_wrap = {
    .name = "avatar wrap",
    .arguments = "METALAB AVATAR",
    .summary = "Enter your avatar of a reduction's target lab in its source lab",
    .example = "scg avatar wrap basis-to-sources expert",
    .group = SCG_GROUP_ONLINE,
    .run = run,
};
