#include "tournament/format.h"

const ScgClaimSource scg_claims_named = {
    .name = "named",
    .title = "Named",
    .summary = "The claims whose ids are given.",
    .noun = "named claims",
    .unlisted = true,
    .whole = true,
    .list_sql = "SELECT DISTINCT jsonb_array_elements_text(plan -> 'claim_ids')::uuid "
                "FROM tournament WHERE id = $1 AND $2::text IS NULL ORDER BY 1",
    .when_none = "no claim was named",
};
