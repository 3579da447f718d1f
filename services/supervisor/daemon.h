/* daemon.h - runs the supervisor in the background, one for each data folder. */
#pragma once
#include "service/config.h"

/* Returns when the deployment is ready, or has failed and left nothing running. It forks, so the
 * caller has no other threads. */
G_GNUC_WARN_UNUSED_RESULT
bool scg_daemon_start(ScgConfig *config, char **only, gint64 timeout_s, GError **error);

/* Stops the supervisor `pid`, which has stopped all else by the time that this returns. */
G_GNUC_WARN_UNUSED_RESULT
bool scg_daemon_stop(pid_t pid, gint64 timeout_s, GError **error);
