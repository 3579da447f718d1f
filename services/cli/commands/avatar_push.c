#include "cli/command.h"
#include "cli/input.h"
#include "cli/online/avatar_check.h"
#include "cli/online/fields.h"
#include "cli/online/stored.h"
#include "cli/output.h"

/* Above what a lab's file may have, so that the error names that limit. */
enum { MAX_READ_BYTES = 64 << 20 };

/* The file's text, cleaned and checked as that of a house avatar is. */
static char *read_avatar(const char *path, GError **error)
{
    g_autoptr(GString) bytes = scg_input_read(path, MAX_READ_BYTES, error);
    if (bytes == NULL)
        return NULL;
    g_autofree char *file = g_path_get_basename(path);
    g_autoptr(ScgSource) holder = scg_source_new("avatar");
    return scg_source_add_file(holder, file, bytes->str, bytes->len, error)
               ? g_strdup(scg_source_file(holder, file))
               : NULL;
}

static bool run(ScgCli *cli, GError **error)
{
    g_autofree char *name = NULL;
    const GOptionEntry options[] = {{"name", 0, 0, G_OPTION_ARG_FILENAME, &name,
                                     "The scholar; one that is already there gets a new version",
                                     "NAME"},
                                    G_OPTION_ENTRY_NULL};
    if (!scg_cli_parse(cli, options, 2, 2, error) || !scg_check_word("--name", name, error))
        return false;
    if (name == NULL)
        return scg_fail(error, SCG_ERROR_USAGE, "give the avatar a name, with --name");
    const char *lab_name = cli->arguments[0];
    const char *path = cli->arguments[1];
    g_autofree char *source = read_avatar(path, error);
    g_autoptr(ScgClient) client = source != NULL ? scg_client_for_lab(lab_name, error) : NULL;
    g_autoptr(ScgOpenLab) lab = client != NULL ? scg_fetch_lab(client, lab_name, error) : NULL;
    if (lab == NULL || !scg_check_avatar_loads(lab, path, source, error))
        return false;

    g_autoptr(json_t) body = json_pack("{ss}", "source", source);
    g_autoptr(json_t) pushed = scg_client_send(
        client, "PUT", SCG_PATH("/labs/{}/avatars/{}", lab_name, name), body, error);
    if (pushed == NULL)
        return false;
    if (cli->json)
        scg_say_json(pushed);
    else
        scg_say(scg_true_at(pushed, "changed") ? "Pushed %s to %s as version %lld."
                                               : "%s in %s is unchanged, at version %lld.",
                name, lab_name, scg_int_at(pushed, "version"));
    return true;
}

const ScgCommand scg_command_avatar_push = {
    .name = "avatar push",
    .arguments = "LAB FILE --name NAME",
    .summary = "Enter a Lua avatar in a lab, or a new version of one",
    .example = "scg avatar push min-basis clever.lua --name clever",
    .group = SCG_GROUP_ONLINE,
    .run = run,
};
