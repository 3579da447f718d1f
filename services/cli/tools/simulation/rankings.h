/* rankings.h - a contest's scholars in order, by the product's methods and by two for comparison.
 */
#pragma once
#include "cli/tools/simulation/contest.h"

/* The names of those that apply to the design's format, ended by NULL. They are static; free the
 * array with g_free. */
const char **scg_design_methods(const ScgDesign *design);

/* Each scholar's rank, from 1; equals share one. Free it with g_free. */
guint *scg_contest_ranks(const ScgContest *contest, const char *method);
