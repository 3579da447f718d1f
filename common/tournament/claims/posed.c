#include "tournament/format.h"

const ScgClaimSource scg_claims_posed = {
    .name = "posed",
    .title = "The posed list",
    .summary = "The claims that you have posed.",
    .noun = "posed claims",
    .posed = true,
};
