/* summary.h - many runs' measures as one, and that for people to read. */
#pragma once
#include "base/json.h"

/* `runs` is an array of values of one shape. In the result each real has become
 * {"mean", "sd", "min", "max"}, and any other leaf is the first run's. */
json_t *scg_summarise(const json_t *runs);

/* Prints the JSON of `scg simulate` as tables. */
void scg_print_simulation(const json_t *simulation);
