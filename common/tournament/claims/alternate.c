#include "tournament/format.h"

const ScgClaimSource scg_claims_alternate = {
    .name = "alternate",
    .title = "Given here, or proposed",
    .summary = "The scholars take turns to fill in what you leave out.",
    .takes_params = true,
};
