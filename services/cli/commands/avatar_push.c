#include "cli/command.h"
#include "cli/input.h"
#include "cli/online/avatar_check.h"
#include "cli/online/fields.h"
#include "cli/online/program_files.h"
#include "cli/online/stored.h"
#include "cli/output.h"
#include "cli/play/encounter.h"
#include "cli/play/players.h"
#include "cli/play/report.h"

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

/* One encounter against `random`. It only warns: a trial's claim may be unlike the owner's. */
static void try_out(const ScgOpenLab *lab, const char *path)
{
    ScgLocalEncounter trial = {.lab = lab,
                               .family = scg_lab_family(lab->lab, NULL, NULL),
                               .seed = 1,
                               .game = scg_lab_settings(lab->lab)->game};
    g_autoptr(GError) error = NULL;
    g_autoptr(ScgParams) params =
        trial.family != NULL ? scg_params_read(trial.family, NULL, false, &error) : NULL;
    trial.params = params;
    g_autoptr(ScgPlayer) mine =
        params != NULL ? scg_player_open(path, scg_seat_name(0), lab, params, &error) : NULL;
    g_autoptr(ScgPlayer) other = scg_built_in_player_new(false);
    g_autoptr(ScgMatch) match =
        mine != NULL ? scg_play_encounter(&trial, (ScgPlayer *[]){mine, other}, &error) : NULL;
    if (match == NULL) {
        scg_note("There was no trial: %s", error != NULL ? error->message : "the lab has no claim");
        return;
    }
    g_autoptr(json_t) report = scg_encounter_json(match);
    const json_t *games = json_object_get(report, "games");
    for (size_t i = 0; i < json_array_size(games); i++) {
        const json_t *game = json_array_get(games, i);
        if (g_str_equal(scg_text_at(game, "winner"), scg_seat_name(1)) &&
            !g_strv_contains((const char *const[]){"leaf", "resigned", NULL},
                             scg_text_at(game, "ended"))) {
            g_autofree char *log = mine->log != NULL ? g_strchomp(mine->log(mine)) : g_strdup("");
            scg_note("Warning: in a trial against random it lost a game (%s): %s%s%s",
                     scg_text_at(game, "ended"), scg_text_at(game, "reason"),
                     *log != '\0' ? "\n" : "", log);
            return;
        }
    }
    scg_note("In a trial against random it broke no rule.");
}

static json_t *hosted_body(ScgClient *client, const char *lab_name, const char *path, bool trial,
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
    if (trial)
        try_out(lab, path);
    return json_pack("{ss}", "source", source);
}

/* It is not tried here: whoever pushes a folder may not be its author, and it would run unjailed.
 */
static json_t *stored_body(const char *path, const char *command, GError **error)
{
    json_t *files = scg_read_program(path, error);
    g_autofree char *base = g_path_get_basename(path);
    g_autofree char *inside = g_build_filename(path, base, NULL);
    g_autofree char *from_outside = g_strconcat(" ", base, "/", NULL);
    if (files != NULL && strstr(command, from_outside) != NULL &&
        !g_file_test(inside, G_FILE_TEST_EXISTS))
        scg_note("Warning: the command starts inside %s, so leave \"%s/\" out of its paths.", path,
                 base);
    return files != NULL ? json_pack("{ss so s[sss]}", "kind", "stored", "files", files, "command",
                                     "sh", "-c", command)
                         : NULL;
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
         "Do not first try a Lua avatar against random", NULL},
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
    g_autoptr(json_t) body = command != NULL ? stored_body(path, command, error)
                                             : hosted_body(client, lab, path, trial, error);
    g_autoptr(json_t) pushed =
        body != NULL ? scg_client_send(client, "PUT", SCG_PATH("/labs/{}/avatars/{}", lab, name),
                                       body, error)
                     : NULL;
    if (pushed == NULL)
        return false;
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
