/* report.h - an encounter that was played on this machine, for programs and for people. */
#pragma once
#include "cli/input/params.h"
#include "game/match/match.h"

/* "first" or "second". */
const char *scg_seat_name(int seat);

/* {"games": [GAME], "payoff": [a, b]} of a match that is over. */
json_t *scg_encounter_json(const ScgMatch *match);
/* Tells it on stdout. `avatars` say who had each seat. */
void scg_encounter_tell(const ScgMatch *match, char *const avatars[SCG_SEATS],
                        const ScgParams *params, const ScgHost *host);
