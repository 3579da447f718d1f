/* rankings.h - a contest's scholars in order, by the product's methods and by two for comparison.
 */
#pragma once
#include "cli/simulation/contest.h"

typedef enum {
    SCG_METHOD_STRENGTH,
    SCG_METHOD_FAULTS,
    SCG_METHOD_PAYOFF,
    SCG_METHOD_PRINTED,
    SCG_METHOD_BRADLEY_TERRY,
    SCG_METHODS,
} ScgMethod;

extern const char *const scg_method_names[SCG_METHODS];

/* Each scholar's rank, from 1; equals share one. Free it with g_free. */
guint *scg_contest_ranks(const ScgContest *contest, ScgMethod method);
