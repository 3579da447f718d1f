/* protocol.h - what every worker must do, whatever it offers. Each fails with what it did wrong. */
#pragma once
#include "cli/tools/conformance/stand.h"

bool scg_check_joins(ScgStand *stand, GError **error);
bool scg_check_dials_others(ScgStand *stand, GError **error);
bool scg_check_ignores_unknown(ScgStand *stand, GError **error);
bool scg_check_forgets_jobs(ScgStand *stand, GError **error);
/* Of a worker that the stand started. */
bool scg_check_stops_when_refused(ScgStand *stand, GError **error);
