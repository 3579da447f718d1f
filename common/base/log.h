/* log.h - a service's log: one line of logfmt an event, on stderr.
 *
 *     time=2026-01-05T09:30:00.123456Z service=scg-matcher pid=41 match=7 msg="void: ..." */
#pragma once
#include <glib.h>

/* Line ends, other control characters and quotes in the message are escaped. */
void scg_log(const char *format, ...) G_GNUC_PRINTF(1, 2);
/* The same, about a match; with 0, about none. */
void scg_log_match(gint64 match_id, const char *format, ...) G_GNUC_PRINTF(2, 3);
