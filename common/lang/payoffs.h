/* payoffs.h - the binary game's eight payoffs, and the properties that they must have.
 *
 * A name reads: whose payoff (proponent, opponent), the response (agree, dispute), the claim's
 * fate (supported, refuted) and the winner. So `odsp` is the opponent's, after a dispute in which
 * the claim was supported and the proponent won. */
#pragma once
#include "base/json.h"

#include <stdbool.h>

typedef enum {
    SCG_PASO,
    SCG_OASO,
    SCG_PDSP,
    SCG_ODSP,
    SCG_PARP,
    SCG_OARP,
    SCG_PDRO,
    SCG_ODRO,
    SCG_PAYOFF_COUNT,
} ScgPayoffName;

typedef struct {
    double of[SCG_PAYOFF_COUNT];
} ScgBinaryPayoffs;

ScgBinaryPayoffs scg_payoffs_default(void);
/* "paso" and so on, in order and NULL-terminated. */
const char *const *scg_payoff_names(void);
/* Sets the payoff `name` from a number in `text`. */
G_GNUC_WARN_UNUSED_RESULT
bool scg_payoffs_set(ScgBinaryPayoffs *payoffs, const char *name, const char *text, GError **error);
/* {"paso": 0, ...} */
json_t *scg_payoffs_json(const ScgBinaryPayoffs *payoffs);

/* Whether they are fair, sound in all three ways, and competitive. The error names what is not. */
bool scg_payoffs_are_good(const ScgBinaryPayoffs *payoffs, GError **error);
/* {"fair", "ob_sound", "cb_sound", "ab_sound", "competitive", "violated": [CONSTRAINT]} */
json_t *scg_payoffs_check_json(const ScgBinaryPayoffs *payoffs);
