/* service.h - the bus thread: keeps a link to each matcher, and the slots supplied. */
#pragma once
#include "base/error.h"

/* Serves until `stop_fd` (a signalfd) is readable and the jobs in hand are done, or until a matcher
 * refuses this referee, which is an error. */
G_GNUC_WARN_UNUSED_RESULT
bool scg_referee_serve(const char *bus_address, guint slot_count, int stop_fd, GError **error);
