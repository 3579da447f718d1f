#include "tournament/format.h"

/* Playing a claim makes it public, so hidden ones are left out. Those that no settling has tried
 * come first, in case the list is cut short. */
static const char LIST[] =
    "SELECT claim_id FROM unsettled_claim u JOIN tournament t USING (lab_id) "
    "WHERE t.id = $1 AND family = coalesce($2, family) AND claim_is_public(claim_id) "
    "ORDER BY secret, (SELECT count(*) FROM settling WHERE claim_id = u.claim_id), claim_id";

const ScgClaimSource scg_claims_unsettled = {
    .name = "unsettled",
    .title = "Played, and not settled",
    .summary = "Claims that have been played, and are neither proved nor settled.",
    .noun = "unsettled claims",
    .whole = true,
    .list_sql = LIST,
    .when_none = "every played claim of this lab is proved or settled",
};
