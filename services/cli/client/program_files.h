/* program_files.h - reads the folder of a program that is to be stored. */
#pragma once
#include "base/json.h"

/* {PATH: TEXT} of a folder, or of one file. It leaves out what is hidden, caches, links and what is
 * not text, and says on stderr which of the last two it left. */
json_t *scg_read_program(const char *path, GError **error);
