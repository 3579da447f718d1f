/* standings.h - a leaderboard, for people to read. */
#pragma once
#include "base/json.h"

/* Prints the JSON of scg_leaderboard_json as a table with bars. */
void scg_print_standings(const json_t *leaderboard);
