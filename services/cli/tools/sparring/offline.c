#include "base/text.h"
#include "cli/output/output.h"
#include "cli/tools/play/encounter.h"
#include "cli/tools/play/players.h"
#include "cli/tools/play/report.h"
#include "cli/tools/sparring/sparring.h"

static void add_option(GString *command, const char *option, const char *value)
{
    g_autofree char *word = value != NULL ? scg_shell_word(value) : NULL;
    if (word != NULL)
        g_string_append_printf(command, "%s %s", option, word);
}

char *scg_sparring_command(const ScgSparring *sparring, const char *const *words, gint64 seed)
{
    g_autoptr(GString) command = g_string_new("scg");
    for (; *words != NULL; words++)
        add_option(command, "", *words);
    add_option(command, " --family", sparring->family);
    add_option(command, " --game", sparring->game);
    for (char *const *param = sparring->params; param != NULL && *param != NULL; param++)
        add_option(command, " --param", *param);
    g_string_append_printf(command, " --seed %" G_GINT64_FORMAT, seed);
    return g_utf8_make_valid(command->str, -1);
}

/* Both players are new, as they will be in a replay. */
static bool play_match(const ScgSparring *sparring, const ScgLocalEncounter *encounter,
                       const char *opponent, int seat, ScgScorecard *scorecard, GError **error)
{
    const char *names[SCG_SEATS];
    names[seat] = sparring->avatar;
    names[1 - seat] = opponent;
    g_autoptr(ScgPlayer) first =
        scg_player_open(names[0], scg_seat_name(0), encounter->lab, encounter->params, error);
    g_autoptr(ScgPlayer) second =
        first != NULL
            ? scg_player_open(names[1], scg_seat_name(1), encounter->lab, encounter->params, error)
            : NULL;
    ScgPlayer *const players[] = {first, second};
    g_autoptr(ScgMatch) match =
        second != NULL ? scg_play_encounter(encounter, players, error) : NULL;
    if (match == NULL)
        return false;
    g_autoptr(json_t) report = scg_encounter_json(match);
    g_autofree char *log =
        players[seat]->log != NULL ? players[seat]->log(players[seat]) : g_strdup("");
    g_autofree char *replay = scg_sparring_command(
        sparring, (const char *[]){"play", sparring->lab, names[0], names[1], NULL},
        encounter->seed);
    scg_scorecard_add(scorecard,
                      &(ScgSparringMatch){opponent, scg_seat_name(seat),
                                          json_object_get(report, "games"), log, replay});
    return true;
}

static GPtrArray *list_opponents(const ScgSparring *sparring, const ScgLab *lab)
{
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    g_auto(GStrv) paths = scg_source_paths(scg_lab_source(lab));
    for (char **path = paths; sparring->against == NULL && *path != NULL; path++) {
        char *name = scg_lab_avatar_name(*path);
        if (name != NULL)
            g_ptr_array_add(names, name);
    }
    if (names->len == 0)
        g_ptr_array_add(
            names, g_utf8_make_valid(sparring->against != NULL ? sparring->against : "random", -1));
    return names;
}

bool scg_spar_offline(const ScgSparring *sparring, ScgScorecard *scorecard, GError **error)
{
    g_autoptr(ScgOpenLab) lab = scg_lab_open_to_play(sparring->lab, error);
    ScgLocalEncounter encounter = {.lab = lab};
    if (lab == NULL || !scg_read_game_option(sparring->game, lab->lab, &encounter.game, error) ||
        !scg_sandbox_check_model(lab->sandbox, lab->lab, error) ||
        (encounter.family = scg_lab_family(lab->lab, sparring->family, error)) == NULL)
        return false;
    g_autoptr(ScgParams) params = scg_params_read(encounter.family, sparring->params, false, error);
    if (params == NULL)
        return false;
    encounter.params = params;

    g_autoptr(GPtrArray) opponents = list_opponents(sparring, lab->lab);
    for (guint i = 0; i < opponents->len; i++) {
        const char *opponent = opponents->pdata[i];
        scg_note("Playing %s.", opponent);
        for (gint64 played = 0; played < sparring->encounters; played++) {
            encounter.seed = sparring->seed + played;
            if (!play_match(sparring, &encounter, opponent, (int)(played % 2), scorecard, error))
                return false;
        }
    }
    return true;
}
