/* input.h - reading the files and folders that a user names. */
#pragma once
#include "formats/read.h"

/* All of a file or pipe. Of one with more than `most` bytes, just over that many. */
GString *scg_input_read(const char *path, size_t most, GError **error);
/* The names in a folder, sorted, without hidden ones. Free it with g_strfreev. */
char **scg_input_list(const char *folder, GError **error);

/* Splits "PATH:OPTIONS", where either may hold a colon, and expands "~/". Free both with g_free. */
char *scg_input_split(const char *text, char **options);
/* Reads the file, if the environment's limits allow, and fills in `file` but for its options and
 * weights. `file` borrows `path` and the result. */
GString *scg_input_load(const char *path, ScgFile *file, GError **error);
