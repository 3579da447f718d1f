/* players.h - a command's AVATAR argument, as a player on this machine. */
#pragma once
#include "cli/input/labs.h"
#include "cli/input/params.h"
#include "play/player.h"

/* `argument` is a Lua file, exec:COMMAND, a house avatar's name, "random", "perfect" or "human".
 * `seat` names the player. All the arguments outlive it. */
ScgPlayer *scg_player_open(const char *argument, const char *seat, const ScgOpenLab *lab,
                           const ScgParams *params, GError **error);

/* Asks on stderr and reads stdin. An illegal answer is explained, and asked for again. */
ScgPlayer *scg_human_player_new(const char *seat, const ScgParams *params);
/* Puts one prompt, a person's with its large values filled in, to the terminal. NULL resigns.
 * `params` may be NULL. */
ScgValue *scg_human_ask(const char *seat, const ScgFamily *family, const ScgParams *params,
                        ScgValue *record, bool *input_ended);
/* With `search` it plays perfectly as far as the budget allows, and otherwise at random. */
ScgPlayer *scg_built_in_player_new(bool search);
