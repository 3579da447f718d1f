/* cancelling.h - ends the jobs that are past their deadline, or that nobody wants any more. */
#pragma once
#include "matcher/state.h"

/* A match is looked up in PostgreSQL, so it does not matter which matcher cancelled it, or why. */
void scg_cancel_due_jobs(ScgMatcher *matcher);
