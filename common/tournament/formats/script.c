#include "tournament/schedule.h"

const ScgFormat scg_format_script = {
    .name = "script",
    .title = "Scripted",
    .summary = "The lab's cim.lua pairs each round.",
    .options = SCG_OPTION_ROUNDS | SCG_MATCH_OPTIONS,
    .rounds = scg_schedule_chosen_rounds,
    .needs_history = true,
};
