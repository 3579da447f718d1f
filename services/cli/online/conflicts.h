/* conflicts.h - tells what is wrong with a meta-lab's pairs, and where to look. */
#pragma once
#include "cli/online/claim_words.h"

/* Says nothing of a pair that is neither in conflict nor refuted. */
void scg_explain_conflict(ScgClaimWords *words, const json_t *pair);
/* Counts the pairs' lifted moves, and tells of at `most` that many faults. */
void scg_report_lifts(ScgClaimWords *words, const json_t *pairs, guint most);
