/* secrets.h - puts a password from a file into a server's address. */
#pragma once
#include "base/error.h"

/* Each replaces `*url` with one that has the password, unless `path` is NULL. */
G_GNUC_WARN_UNUSED_RESULT
bool scg_add_database_password(char **url, const char *path, GError **error);
G_GNUC_WARN_UNUSED_RESULT
bool scg_add_redis_password(char **url, const char *path, GError **error);
