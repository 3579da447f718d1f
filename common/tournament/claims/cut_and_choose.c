#include "tournament/format.h"

const ScgClaimSource scg_claims_cut_and_choose = {
    .name = "cut-and-choose",
    .title = "Cut and choose",
    .summary = "One offers three claims, and the other picks.",
    .takes_params = true,
    .cut = 3,
};
