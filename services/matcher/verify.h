/* verify.h - checks all that a worker sends before any of it is believed. No I/O.
 *
 * Logs and reasons pass unchecked: they may hold any bytes, and are cleaned as they are stored. */
#pragma once
#include "matcher/job.h"

enum { SCG_MAX_SLOTS = 1024 };

/* Whether `text` is `digits` lower-case hex digits. */
bool scg_is_hex(const char *text, size_t digits);

G_GNUC_WARN_UNUSED_RESULT
bool scg_verify_hello(const Scg__Hello *hello, GError **error);

/* Whether `result` is a well-formed outcome of `job`. A reported failure is an error too. */
G_GNUC_WARN_UNUSED_RESULT
bool scg_verify_result(const ScgJob *job, const Scg__Result *result, GError **error);
