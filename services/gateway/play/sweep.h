/* sweep.h - the parameters that a tournament's owner gives, checked and in canonical form. */
#pragma once
#include "gateway/http/request.h"
#include "lang/lab.h"

/* `fixed` is {NAME: VALUE} and `swept` is {NAME: [VALUE]}; either may be NULL. A value may be a
 * reference to a stored one. Returns the canonical text of each combination, with the family's last
 * parameter changing fastest, and adds the large values that those name to `large`. */
json_t *scg_expand_sweep(const ScgRequest *request, const ScgFamily *family, json_t *fixed,
                         json_t *swept, GHashTable *large, GError **error);
/* Fails if those parameters are larger than a scholar may propose. */
G_GNUC_WARN_UNUSED_RESULT
bool scg_check_proposal_size(const ScgRequest *request, const ScgFamily *family, json_t *fixed,
                             GError **error);
