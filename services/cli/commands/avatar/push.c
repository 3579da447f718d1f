#include "cli/client/avatar_check.h"
#include "cli/client/fields.h"
#include "cli/client/program_files.h"
#include "cli/client/stored.h"
#include "cli/command.h"
#include "cli/input/input.h"
#include "cli/output/output.h"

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

static json_t *hosted_body(ScgClient *client, const char *lab_name, const char *path,
                           GError **error)
{
    if (g_file_test(path, G_FILE_TEST_IS_DIR))
        return scg_fail_null(error, SCG_ERROR_USAGE,
                             "\"%s\" is a folder; say how to start its program, with --run", path);
    if (g_regex_match_simple("\\.(py|c|cpp|js|java|rs|sh)$", path, G_REGEX_CASELESS, 0))
        return scg_fail_null(
            error, SCG_ERROR_USAGE,
            "\"%s\" is not Lua; push its folder, and say how to start it there, with --run", path);
    g_autofree char *source = read_avatar(path, error);
    g_autoptr(ScgOpenLab) lab = source != NULL ? scg_fetch_lab(client, lab_name, error) : NULL;
    if (lab == NULL || !scg_check_avatar_loads(lab, path, source, error))
        return NULL;
    return json_pack("{ss}", "source", source);
}

static json_t *stored_body(const char *path, const char *command, GError **error)
{
    json_t *files = scg_read_program(path, error);
    return files != NULL ? json_pack("{ss so s[sss]}", "kind", "stored", "files", files, "command",
                                     "sh", "-c", command)
                         : NULL;
}

static void tell_of_trial(const json_t *pushed)
{
    const json_t *warnings = json_object_get(pushed, "warnings");
    for (size_t i = 0; i < json_array_size(warnings); i++)
        scg_note("Warning: %s", json_string_value(json_array_get(warnings, i)));
    if (!scg_true_at(pushed, "tried"))
        scg_note("The server could not try it just now; `scg avatar test` tries it here.");
    else if (json_array_size(warnings) == 0)
        scg_note("In a trial against random it broke no rule.");
}

static bool run(ScgCli *cli, GError **error)
{
    g_autofree char *name = NULL;
    g_autofree char *command = NULL;
    gboolean trial = true;
    const GOptionEntry options[] = {
        {"name", 0, 0, G_OPTION_ARG_FILENAME, &name,
         "The scholar; one that is already there gets a new version", "NAME"},
        {"run", 0, 0, G_OPTION_ARG_FILENAME, &command,
         "Store a program in any language, which this starts in its folder", "COMMAND"},
        {"no-trial", 0, G_OPTION_FLAG_REVERSE, G_OPTION_ARG_NONE, &trial,
         "Enter it without trying it on the server first", NULL},
        G_OPTION_ENTRY_NULL};
    if (!scg_cli_parse(cli, options, 2, 2, error) || !scg_check_word("--name", name, error) ||
        !scg_check_word("--run", command, error))
        return false;
    if (name == NULL)
        return scg_fail(error, SCG_ERROR_USAGE, "give the avatar a name, with --name");
    const char *lab = cli->arguments[0];
    const char *path = cli->arguments[1];
    g_autoptr(ScgClient) client = scg_client_for_lab(lab, error);
    if (client == NULL)
        return false;
    g_autoptr(json_t) body =
        command != NULL ? stored_body(path, command, error) : hosted_body(client, lab, path, error);
    ScgPath route = SCG_PATH("/labs/{}/avatars/{}?trial={}", lab, name, trial ? "on" : "off");
    g_autoptr(json_t) pushed =
        body != NULL ? scg_client_send(client, "PUT", route, body, error) : NULL;
    if (pushed == NULL)
        return false;
    if (trial)
        tell_of_trial(pushed);
    if (cli->json)
        scg_say_json(pushed);
    else
        scg_say(scg_true_at(pushed, "changed") ? "Pushed %s to %s as version %lld."
                                               : "%s in %s is unchanged, at version %lld.",
                name, lab, scg_int_at(pushed, "version"));
    return true;
}

const ScgCommand scg_command_avatar_push = {
    .name = "avatar push",
    .arguments = "LAB FILE|DIR --name NAME",
    .summary = "Enter an avatar in a lab, or a new version of one",
    .example = "scg avatar push min-basis clever.lua --name clever\n"
               "scg avatar push min-basis mine --name mine --run 'python3 avatar.py'",
    .group = SCG_GROUP_ONLINE,
    .run = run,
};
