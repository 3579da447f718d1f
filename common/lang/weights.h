/* weights.h - whether a lab looks at weights, which decides whether a graph file's are read. */
#pragma once
#include "lang/lab.h"
#include "value/weight_use.h"

/* Of the lab and all that it imports. */
ScgWeightUse scg_lab_weight_use(const ScgLab *lab);
/* Whether the text of a term calls a built-in function that looks at weights. */
bool scg_term_uses_weights(const char *term);
