#include "tournament/format.h"

const ScgClaimSource scg_claims_pending = {
    .name = "pending",
    .title = "Awaited by meta-labs",
    .summary = "Images that are not decided, and the sides of conflicts.",
    .noun = "pending claims",
    .whole = true,
    .list_sql = "SELECT DISTINCT claim_id FROM pending_claim JOIN tournament t USING (lab_id) "
                "WHERE t.id = $1 AND family = coalesce($2, family) ORDER BY claim_id",
    .when_none = "no meta-lab is waiting for a claim of this lab",
};
