#include "base/error.h"
#include "base/json.h"
#include "cli/client/avatar_check.h"
#include "cli/client/fields.h"
#include "cli/client/stored.h"
#include "cli/command.h"
#include "cli/input/input.h"
#include "cli/output/output.h"

#include <string.h>

/* Above what a lab's file may have, so that the error names that limit. */
enum { MAX_READ_BYTES = 64 << 20 };

/* Above the gateway's limits, which name themselves; these only end a walk of the wrong folder. */
enum { MAX_BYTES = 16 << 20, MAX_ENTRIES = 2000 };

typedef struct {
    const char *root;
    json_t *files;
    size_t bytes;
    size_t entries;
} Walk;

static bool add_file(Walk *walk, const char *full, const char *path, GError **error)
{
    g_autoptr(GString) text = scg_input_read(full, MAX_BYTES, error);
    if (text == NULL)
        return false;
    if (memchr(text->str, '\0', text->len) != NULL) {
        scg_note("Leaving out %s, which is not text.", full);
        return true;
    }
    walk->bytes += text->len;
    if (walk->bytes > MAX_BYTES)
        return scg_fail(error, SCG_ERROR_LIMIT,
                        "%s has more than %d MiB of text; is it the "
                        "program's own folder?",
                        walk->root, MAX_BYTES >> 20);
    return json_object_set_new(walk->files, path, json_string(text->str)) == 0 ||
           scg_fail(error, SCG_ERROR_INVALID, "%s, or its name, is not UTF-8; save it as that",
                    full);
}

/* `path` is within the root, or NULL for the root itself. */
static bool add_folder(Walk *walk, const char *path, GError **error)
{
    g_autofree char *folder = g_build_filename(walk->root, path, NULL);
    g_auto(GStrv) names = scg_input_list(folder, error);
    for (char **name = names; name != NULL && *name != NULL; name++) {
        if (++walk->entries > MAX_ENTRIES)
            return scg_fail(error, SCG_ERROR_LIMIT,
                            "%s has more than %d files; is it the program's own folder?",
                            walk->root, MAX_ENTRIES);
        g_autofree char *inner = g_build_filename(path != NULL ? path : "", *name, NULL);
        g_autofree char *full = g_build_filename(folder, *name, NULL);
        bool is_link = g_file_test(full, G_FILE_TEST_IS_SYMLINK);
        if (!is_link && g_file_test(full, G_FILE_TEST_IS_DIR)) {
            if (!g_str_equal(*name, "__pycache__") && !add_folder(walk, inner, error))
                return false;
        } else if (is_link || !g_file_test(full, G_FILE_TEST_IS_REGULAR)) {
            scg_note("Leaving out %s, which is no plain file.", full);
        } else if (!add_file(walk, full, inner, error)) {
            return false;
        }
    }
    return names != NULL;
}

/* {PATH: TEXT} of a folder, or of one file. It leaves out what is hidden, caches, links and what is
 * not text, and says on stderr which of the last two it left. */
static json_t *read_program(const char *path, GError **error)
{
    g_autoptr(json_t) files = json_object();
    Walk walk = {.root = path, .files = files};
    g_autofree char *name = g_path_get_basename(path);
    bool read = g_file_test(path, G_FILE_TEST_IS_DIR) ? add_folder(&walk, NULL, error)
                                                      : add_file(&walk, path, name, error);
    return read ? g_steal_pointer(&files) : NULL;
}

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
    json_t *files = read_program(path, error);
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
