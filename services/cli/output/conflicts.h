/* conflicts.h - tells what is wrong with a meta-lab's pairs and reductions, and what to do. A line
 * that suggests a command ends with it, complete. */
#pragma once
#include "cli/output/claim_words.h"

/* Says nothing of a pair that is neither in conflict nor refuted. */
void scg_explain_conflict(ScgClaimWords *words, const json_t *pair);
/* Counts the pairs' lifted moves, and tells of at `most` that many faults. */
void scg_report_lifts(ScgClaimWords *words, const json_t *pairs, guint most);
/* Says nothing of a reduction along which verdicts travel. */
void scg_explain_reduction(const json_t *reduction);
/* For each lab whose claims the pairs wait for, how to have those played. */
void scg_advise_play(ScgClient *client, const json_t *pairs);

/* The member of `pair` that is called `side` ("source" or "target"), "_" and `name`. */
json_t *scg_pair_member(const json_t *pair, const char *side, const char *name);
