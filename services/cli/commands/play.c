#include "cli/command.h"
#include "cli/output.h"
#include "cli/play/players.h"
#include "cli/play/report.h"

/* The largest that every JSON reader holds exactly. */
#define MAX_SEED ((G_GINT64_CONSTANT(1) << 53) - 1)

typedef struct {
    const ScgOpenLab *lab;
    const ScgFamily *family;
    const ScgParams *params;
    char *const *avatars;
    gint64 seed;
} Table;

static bool check_game(const char *game, const ScgLab *lab, GError **error)
{
    if (game != NULL && !g_str_equal(game, "cag"))
        return scg_fail(error, SCG_ERROR_USAGE, "cannot play the game \"%s\"; give --game cag",
                        game);
    if (game == NULL && scg_lab_settings(lab)->game != SCG_GAME_CAG)
        return scg_fail(error, SCG_ERROR_USAGE,
                        "cannot play the game that lab.conf asks for; give --game cag");
    return true;
}

static ScgMatch *play_out(const Table *table, ScgPlayer *const *players, GError **error)
{
    const ScgHost *host = table->lab->host;
    g_autoptr(ScgValue) record = scg_params_record(table->params);
    g_autoptr(ScgValue) given = scg_family_bind(table->family, record, false, host, error);
    if (given == NULL)
        return NULL;
    gint64 time_ms = scg_lab_settings(table->lab->lab)->move_time_ms;
    g_autoptr(ScgMatch) match =
        scg_match_new(&(ScgMatchSpec){.seed = (guint64)table->seed,
                                      .encounters = &(ScgEncounterSpec){table->family, given, 0},
                                      .encounter_count = 1,
                                      .time_ms = {time_ms, time_ms},
                                      .host = host});
    while (scg_match_state(match) != SCG_MATCH_OVER) {
        if (scg_match_state(match) == SCG_MATCH_NEEDS_HELD)
            scg_match_resume(match);
        else if (!scg_play_step(match, players, error))
            return NULL;
    }
    return g_steal_pointer(&match);
}

static void show_log(const ScgPlayer *player, int seat)
{
    g_autofree char *log = player->log != NULL ? player->log(player) : g_strdup("");
    g_auto(GStrv) lines = g_strsplit(g_strchomp(log), "\n", -1);
    for (char **line = lines; *line != NULL; line++)
        scg_note("[%s] %s", scg_seat_name(seat), *line);
}

static ScgPlayer *open_seat(const Table *table, int seat, GError **error)
{
    return scg_player_open(table->avatars[seat], scg_seat_name(seat), table->lab, table->params,
                           error);
}

static bool play(const Table *table, bool json, GError **error)
{
    g_autoptr(ScgPlayer) first = open_seat(table, 0, error);
    g_autoptr(ScgPlayer) second = first != NULL ? open_seat(table, 1, error) : NULL;
    if (second == NULL)
        return false;
    g_autoptr(ScgMatch) match = play_out(table, (ScgPlayer *[]){first, second}, error);
    if (match == NULL)
        return false;
    show_log(first, 0);
    show_log(second, 1);
    if (json) {
        g_autoptr(json_t) report = scg_encounter_json(match);
        json_object_set_new(report, "seed", json_integer(table->seed));
        scg_say_json(report);
    } else {
        scg_encounter_tell(match, table->avatars, table->params);
        scg_say("To play it again, give --seed %" G_GINT64_FORMAT ".", table->seed);
    }
    return true;
}

static bool run(ScgCli *cli, GError **error)
{
    g_auto(GStrv) options = NULL;
    g_autofree char *family = NULL;
    g_autofree char *seed = NULL;
    g_autofree char *game = NULL;
    const GOptionEntry entries[] = {
        SCG_PARAM_OPTION(options),
        SCG_FAMILY_OPTION(family),
        {"seed", 0, 0, G_OPTION_ARG_FILENAME, &seed, "Fixes all chance (default: a new one)", "N"},
        {"game", 0, 0, G_OPTION_ARG_FILENAME, &game, "The kind of encounter", "cag"},
        G_OPTION_ENTRY_NULL};
    Table table = {.seed = g_random_int()};
    if (!scg_cli_parse(cli, entries, 3, 3, error) ||
        !scg_cli_number("--seed", seed, 0, MAX_SEED, &table.seed, error))
        return false;
    g_autoptr(ScgOpenLab) lab = scg_lab_open(cli->arguments[0], error);
    if (lab == NULL || !check_game(game, lab->lab, error) ||
        !scg_sandbox_check_model(lab->sandbox, lab->lab, error))
        return false;
    table.family = scg_lab_family(lab->lab, family, error);
    g_autoptr(ScgParams) params =
        table.family != NULL ? scg_params_read(table.family, options, false, error) : NULL;
    table.lab = lab;
    table.params = params;
    table.avatars = cli->arguments + 1;
    return params != NULL && play(&table, cli->json, error);
}

const ScgCommand scg_command_play = {
    .name = "play",
    .arguments = "LAB AVATAR AVATAR",
    .summary = "Play one encounter between Lua files, house avatars, random, perfect or human",
    .example = "scg play min-basis expert novice\nscg play prime human expert --param n=91",
    .group = SCG_GROUP_OFFLINE,
    .run = run,
};
