/* verify.h - checks all that a worker sends before any of it is believed. No I/O.
 *
 * Logs and reasons pass unchecked: they may hold any bytes, and are cleaned as they are stored. */
#pragma once
#include "bus/hello.h"
#include "matcher/workers/job.h"

/* Whether `text` is `digits` lower-case hex digits. */
bool scg_is_hex(const char *text, size_t digits);

/* Whether `result` is a well-formed outcome of `job`. A reported failure is an error too. */
G_GNUC_WARN_UNUSED_RESULT
bool scg_verify_result(const ScgJob *job, const Scg__Result *result, GError **error);
