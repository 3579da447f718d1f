#include "tournament/format.h"

static const char *refuses(const ScgClaimSource *claims)
{
    return scg_claims_go_by_pair(claims) || claims->cut > 0
               ? "settling puts each claim to everybody; give parameters, or the claims posed, "
                 "pending or unsettled"
               : NULL;
}

const ScgFormat scg_format_settle = {
    .name = "settle",
    .title = "Settle",
    .summary = "The two sides of each claim play until one has nobody left. One expert is enough.",
    .course = SCG_COURSE_SETTLING,
    .ranking = "verdicts",
    .refuses = refuses,
};
