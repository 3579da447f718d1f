#include "cli/tools/play/encounter.h"

#include "base/error.h"

ScgMatch *scg_play_encounter(const ScgLocalEncounter *encounter,
                             ScgPlayer *const players[SCG_SEATS], GError **error)
{
    const ScgHost *host = encounter->lab->host;
    g_autoptr(ScgValue) record = scg_params_record(encounter->params);
    g_autoptr(ScgValue) given = scg_family_bind(encounter->family, record, false, host, error);
    if (given == NULL)
        return NULL;
    gint64 time_ms = scg_lab_settings(encounter->lab->lab)->move_time_ms;
    ScgMatchSpec spec = {.seed = (guint64)encounter->seed,
                         .encounters =
                             &(ScgEncounterSpec){.family = encounter->family, .given = given},
                         .encounter_count = 1,
                         .time_ms = {time_ms, time_ms},
                         .is_person = {players[0]->is_person, players[1]->is_person},
                         .host = host,
                         .game = encounter->game};
    g_autoptr(ScgMatch) match = scg_match_new(&spec);
    while (scg_match_state(match) != SCG_MATCH_OVER) {
        if (scg_match_state(match) == SCG_MATCH_NEEDS_HELD)
            scg_match_resume(match);
        else if (!scg_play_step(match, players, error))
            return NULL;
    }
    return g_steal_pointer(&match);
}

bool scg_read_game_option(const char *name, const ScgLab *lab, ScgGameKind *game, GError **error)
{
    if (name == NULL)
        *game = scg_lab_settings(lab)->game;
    else if (g_str_equal(name, "cag") || g_str_equal(name, "binary"))
        *game = g_str_equal(name, "cag") ? SCG_GAME_CAG : SCG_GAME_BINARY;
    else
        return scg_fail(error, SCG_ERROR_USAGE,
                        "there is no game \"%s\"; give --game cag or --game binary", name);
    return true;
}
