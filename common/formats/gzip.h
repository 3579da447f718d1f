/* gzip.h - what a gzipped file holds. For this folder only. */
#pragma once
#include "formats/read.h"

bool scg_is_gzip(const char *bytes, size_t size);
/* Stops at the file's limit of bytes, and where the contents are out of proportion to the file. */
GString *scg_gunzip(const ScgFile *file, GError **error);
