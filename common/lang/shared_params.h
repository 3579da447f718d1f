/* shared_params.h - the parameters in which two claims must agree to be compared by `stronger`. */
#pragma once
#include "lang/lab.h"

/* {FAMILY: [NAME]}, for each optimisation family: the parameters `p` for which `p = other.p` is a
 * conjunct of its `stronger`. */
json_t *scg_lab_shared_params(const ScgLab *lab);
