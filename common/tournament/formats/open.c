#include "tournament/format.h"

static const char *refuses(const ScgClaimSource *claims)
{
    return scg_claims_go_by_pair(claims) || claims->list_sql != NULL
               ? "open play finds contradictions and unsettled claims by itself; for new avatars' "
                 "claims give alternate, cut-and-choose or posed"
               : NULL;
}

const ScgFormat scg_format_open = {
    .name = "open",
    .title = "Open play",
    .summary = "Pairs whoever is free, and settles new claims, until you cancel it.",
    .course = SCG_COURSE_OPEN,
    .options = SCG_MATCH_OPTIONS,
    .refuses = refuses,
    .needs_history = true,
};
