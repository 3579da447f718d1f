/* measures.h - how near a contest came to what is known of its crowd and its claims.
 * docs/teaching/simulation.md describes the JSON. */
#pragma once
#include "cli/tools/simulation/contest.h"

json_t *scg_measure_ranking(const ScgContest *contest);
json_t *scg_measure_truth(const ScgContest *contest, bool only_targeted);
/* `honest` is the same contest, in which the ring did not collude. */
json_t *scg_measure_ring(const ScgContest *contest, const ScgContest *honest);
json_t *scg_measure_cheating_report(const ScgContest *contest);
/* Each scholar, with its skill and its results. */
json_t *scg_measure_scholars(const ScgContest *contest);
