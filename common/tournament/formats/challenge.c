#include "tournament/format.h"

const ScgFormat scg_format_challenge = {
    .name = "challenge",
    .title = "Challenge",
    .summary = "One scholar meets those who stand for a verdict.",
    .unlisted = true,
    .course = SCG_COURSE_CHALLENGE,
};
