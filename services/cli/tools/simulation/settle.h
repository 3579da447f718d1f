/* settle.h - a contest of the format `settle`, played one claim at a time. */
#pragma once
#include "cli/tools/simulation/contest.h"

/* Settles the claim as a ranked tournament does, and counts who passes. */
G_GNUC_WARN_UNUSED_RESULT
bool scg_contest_settle(ScgContest *contest, guint claim_index, GError **error);
