/* derived_verdict.h - a verdict that came along reductions, in words. */
#pragma once
#include "base/json.h"

/* "true, from a proved-true claim of max-sat by SatToIndependent, IndependentToCover". Free it
 * with g_free. */
char *scg_derived_verdict_words(const json_t *verdict);
