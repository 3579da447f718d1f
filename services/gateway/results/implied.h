/* implied.h - what the best claims of an optimisation family imply for others.
 *
 * The belief service stores what proofs imply for the claims that it has weighed. The rest is
 * worked out here, from the claims that the caller may see. */
#pragma once
#include "gateway/labs/labs.h"

typedef struct {
    ScgClaimId by; /* its text is empty if nothing is implied */
    bool truth;
    bool proved; /* otherwise `by` is a record that is only settled */
} ScgImplication;

/* `rows` are those of scg_write_about_claim, with one more column: null to leave a row alone, true
 * if its claim has been weighed, and false if not. Sets `implied_by`, and where a proof decides a
 * claim that has not been weighed, its status. */
G_GNUC_WARN_UNUSED_RESULT
bool scg_fill_implied(const ScgRequest *request, const ScgStoredLab *lab, PGresult *rows,
                      GError **error);

/* The same for parameters that need not be stored. Nothing is implied unless they are a whole claim
 * of `family`. */
G_GNUC_WARN_UNUSED_RESULT
bool scg_find_implied(const ScgRequest *request, const ScgStoredLab *lab, const char *family,
                      const char *params, ScgImplication *found, GError **error);
