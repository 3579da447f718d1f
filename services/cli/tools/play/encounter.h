/* encounter.h - plays one encounter on this machine. */
#pragma once
#include "cli/input/labs.h"
#include "cli/input/params.h"
#include "play/player.h"

typedef struct {
    const ScgOpenLab *lab;
    const ScgFamily *family;
    const ScgParams *params; /* the first player proposes the others */
    gint64 seed;
    ScgGameKind game;
} ScgLocalEncounter;

/* Returns a match that is over. */
ScgMatch *scg_play_encounter(const ScgLocalEncounter *encounter,
                             ScgPlayer *const players[SCG_SEATS], GError **error);

/* `name` is what --game gave, or NULL for the lab's own game. */
G_GNUC_WARN_UNUSED_RESULT
bool scg_read_game_option(const char *name, const ScgLab *lab, ScgGameKind *game, GError **error);
