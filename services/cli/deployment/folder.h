/* folder.h - the local deployment's folder, SCG_DATA, and what commands find there. */
#pragma once
#include "base/error.h"

/* The absolute path of `name` in the folder, or with NULL of the folder. Free it with g_free. */
char *scg_data_path(const char *name);

/* The running deployment's address, and its administrator's token. Free them with g_free. If it is
 * not running, the error says how to start it. */
char *scg_local_url(GError **error);
char *scg_local_token(GError **error);
