/* runner.h - which stored programs run, and which of their prompts they get next. */
#pragma once
#include "service/service.h"

/* An ScgServe. */
bool scg_runner_serve(ScgService *service, GError **error);
