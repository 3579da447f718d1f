/* avatar_check.h - tries an avatar's Lua on this machine, where an error can name its file. */
#pragma once
#include "cli/input/labs.h"

/* Runs `source`, the file `path`, in the sandbox under the lab's limits, and checks that it gives
 * an avatar's table. It calls none of that table's functions. */
G_GNUC_WARN_UNUSED_RESULT
bool scg_check_avatar_loads(const ScgOpenLab *lab, const char *path, const char *source,
                            GError **error);
