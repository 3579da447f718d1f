/* problems.h - what is wrong with the deployment, and what to do about it. */
#pragma once

/* A query with the columns `kind`, which alerts match on, `what` and `remedy`. */
extern const char SCG_PROBLEMS_SQL[];
/* Those of the kind `over_limit`, with the columns `who`, `name` (of the limit), `what` and
 * `remedy`. */
extern const char SCG_OVER_LIMIT_SQL[];
