/* input.h - reading the files and folders that a user names. */
#pragma once
#include <glib.h>

/* All of a file or pipe. Of one with more than `most` bytes, just over that many. */
GString *scg_input_read(const char *path, size_t most, GError **error);
/* The names in a folder, sorted, without hidden ones. Free it with g_strfreev. */
char **scg_input_list(const char *folder, GError **error);
