/* protocol.h - what every worker must do, whatever it offers. Each fails with what it did wrong. */
#pragma once
#include "cli/tools/conformance/harness.h"

bool scg_check_joins(ScgHarness *harness, GError **error);
bool scg_check_dials_others(ScgHarness *harness, GError **error);
bool scg_check_ignores_unknown(ScgHarness *harness, GError **error);
bool scg_check_forgets_jobs(ScgHarness *harness, GError **error);
/* Of a worker that the harness started. */
bool scg_check_stops_when_refused(ScgHarness *harness, GError **error);
