#include "cli/client/tournament.h"
#include "cli/command.h"
#include "cli/output/output.h"
#include "cli/tools/play/encounter.h"
#include "cli/tools/play/online.h"
#include "cli/tools/play/players.h"
#include "cli/tools/play/report.h"

/* The largest that every JSON reader holds exactly. */
#define MAX_SEED ((G_GINT64_CONSTANT(1) << 53) - 1)

static void show_log(const ScgPlayer *player, int seat)
{
    g_autofree char *log = player->log != NULL ? player->log(player) : g_strdup("");
    g_auto(GStrv) lines = g_strsplit(g_strchomp(log), "\n", -1);
    for (char **line = lines; *line != NULL; line++)
        scg_note("[%s] %s", scg_seat_name(seat), *line);
}

static ScgPlayer *open_seat(const ScgLocalEncounter *encounter, char *const *avatars, int seat,
                            GError **error)
{
    return scg_player_open(avatars[seat], scg_seat_name(seat), encounter->lab, encounter->params,
                           error);
}

static bool play(const ScgLocalEncounter *encounter, char *const *avatars, bool json,
                 GError **error)
{
    g_autoptr(ScgPlayer) first = open_seat(encounter, avatars, 0, error);
    g_autoptr(ScgPlayer) second = first != NULL ? open_seat(encounter, avatars, 1, error) : NULL;
    if (second == NULL)
        return false;
    g_autoptr(ScgMatch) match =
        scg_play_encounter(encounter, (ScgPlayer *[]){first, second}, error);
    if (match == NULL)
        return false;
    show_log(first, 0);
    show_log(second, 1);
    if (json) {
        g_autoptr(json_t) report = scg_encounter_json(match);
        json_object_set_new(report, "seed", json_integer(encounter->seed));
        scg_say_json(report);
    } else {
        scg_encounter_tell(match, avatars, encounter->params, encounter->lab->host);
        scg_say("To play it again, give --seed %" G_GINT64_FORMAT ".", encounter->seed);
    }
    return true;
}

static bool run(ScgCli *cli, GError **error)
{
    g_auto(GStrv) options = NULL;
    g_autofree char *family = NULL;
    g_autofree char *seed = NULL;
    g_autofree char *game = NULL;
    g_autofree char *timeout = NULL;
    gboolean online = false;
    const GOptionEntry entries[] = {
        SCG_PARAM_OPTION(options),
        SCG_FAMILY_OPTION(family),
        {"seed", 0, 0, G_OPTION_ARG_FILENAME, &seed, "Fixes all chance (default: a new one)", "N"},
        {"game", 0, 0, G_OPTION_ARG_FILENAME, &game, "cag or binary (default: the lab's)", "GAME"},
        {"online", 0, 0, G_OPTION_ARG_NONE, &online, "Play your own games in a deployment", NULL},
        {"timeout", 0, 0, G_OPTION_ARG_FILENAME, &timeout,
         "Online: leave after this long with no turn", "SECONDS"},
        SCG_EXTERN_OPTION,
        G_OPTION_ENTRY_NULL};
    ScgLocalEncounter encounter = {.seed = g_random_int()};
    gint64 timeout_us = -1;
    if (!scg_cli_parse(cli, entries, 1, 3, error) ||
        !scg_read_timeout(timeout, &timeout_us, error) ||
        !scg_cli_number("--seed", seed, 0, MAX_SEED, &encounter.seed, error))
        return false;
    bool has_offline_option = options != NULL || family != NULL || seed != NULL || game != NULL;
    if (online ? cli->count != 1 || has_offline_option : cli->count != 3)
        return scg_fail(error, SCG_ERROR_USAGE,
                        "write scg play LAB AVATAR AVATAR [OPTION...], or scg play --online LAB");
    if (online)
        return scg_play_online(cli, cli->arguments[0], timeout_us, error);
    g_autoptr(ScgOpenLab) lab = scg_lab_open_to_play(cli->arguments[0], error);
    if (lab == NULL || !scg_read_game_option(game, lab->lab, &encounter.game, error) ||
        !scg_sandbox_check_model(lab->sandbox, lab->lab, error))
        return false;
    encounter.family = scg_lab_family(lab->lab, family, error);
    g_autoptr(ScgParams) params =
        encounter.family != NULL ? scg_params_read(encounter.family, options, false, error) : NULL;
    encounter.lab = lab;
    encounter.params = params;
    return params != NULL && play(&encounter, cli->arguments + 1, cli->json, error);
}

const ScgCommand scg_command_play = {
    .name = "play",
    .arguments = "LAB AVATAR AVATAR",
    .summary = "Play one encounter between Lua files, house avatars, random, perfect or human",
    .example = "scg play min-basis expert novice\nscg play prime human expert --param n=91\nscg "
               "play --online prime",
    .group = SCG_GROUP_OFFLINE,
    .run = run,
};
