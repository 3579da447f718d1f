/* hand_ins.h - pushes that wait while a runner tries their avatar. */
#pragma once
#include "gateway/labs/scholars.h"

ScgHandIns *scg_hand_ins_new(ScgService *service);
/* Stop the handlers' threads first, which then refuse the pushes that still wait. */
void scg_hand_ins_free(ScgHandIns *hand_ins);

typedef enum { SCG_TRIAL_ON, SCG_TRIAL_ONLY, SCG_TRIAL_OFF } ScgTrialMode;

/* For a handler: has the avatar tried, enters it unless it cannot start or the mode is ONLY, and
 * responds. A remote one goes untried, and so does one that no runner tries in time. */
bool scg_hand_in(ScgRequest *request, const ScgEntry *entry, ScgTrialMode mode, GError **error);

/* It may resume requests: run the HTTP server next. */
void scg_hand_ins_run(ScgHandIns *hand_ins);
/* Milliseconds until it must run, or -1. */
long scg_hand_ins_timeout(const ScgHandIns *hand_ins);
