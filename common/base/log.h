/* log.h - a service's log: one line an event on stderr, with the time, the program and its pid. */
#pragma once
#include <glib.h>

/* Line ends and other control characters in the message are escaped. */
void scg_log(const char *format, ...) G_GNUC_PRINTF(1, 2);
