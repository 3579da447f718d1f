/* spot_check.h - a match's result, held back while other referees replay its moves. No I/O.
 *
 * When a second referee disagrees with the first, a third decides which of them is at fault. Where
 * just one of the two is the deployment's own, that one is believed at once. */
#pragma once
#include "bus/bus.h"

typedef struct {
    gint64 id;
    bool is_own;
} ScgReferee;

typedef struct ScgSpotCheck {
    Scg__Envelope *result; /* the first's, which holds a MatchResult */
    ScgReferee first;
    ScgReferee challenger; /* its id is 0 until one has disagreed */
    char *detail;          /* and then, how */
} ScgSpotCheck;

typedef enum {
    SCG_FINDING_NONE,     /* the result stands, and nobody is shown to be wrong */
    SCG_FINDING_DISPUTED, /* ask another referee */
    SCG_FINDING_FIRST_IS_WRONG,
    SCG_FINDING_CHALLENGER_IS_WRONG,
} ScgSpotFinding;

/* Takes `result`. */
ScgSpotCheck *scg_spot_check_new(Scg__Envelope *result, ScgReferee first);
void scg_spot_check_free(ScgSpotCheck *check);

/* What to ask of a referee. It borrows from the check. */
Scg__RejudgeTask scg_spot_check_task(const ScgSpotCheck *check);
bool scg_spot_check_may_ask(const ScgSpotCheck *check, gint64 referee_id);
/* `replay` is a worker's unchecked answer to that task. */
ScgSpotFinding scg_spot_check_hear(ScgSpotCheck *check, ScgReferee referee,
                                   const Scg__MatchResult *replay);
