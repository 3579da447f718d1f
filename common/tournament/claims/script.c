#include "tournament/format.h"

const ScgClaimSource scg_claims_script = {
    .name = "script",
    .title = "Scripted",
    .summary = "The lab's cim.lua deals them.",
    .scripted = true,
};
