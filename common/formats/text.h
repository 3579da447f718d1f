/* text.h - a file's bytes as lines of text. For this folder only. */
#pragma once
#include "base/error.h"

/* A copy with no byte order mark, in which every line ends in \n. Refuses what is not UTF-8. */
char *scg_text_decode(const char *bytes, size_t size, GError **error);

/* For a GHashTable whose keys come from a file, which could make g_str_hash collide. */
guint scg_text_hash(const void *text);

/* Whether `text` starts with `prefix`, in either case. */
bool scg_text_starts(const char *text, const char *prefix);
/* Reads "12", "+12" or "12.0". */
bool scg_text_to_int(const char *text, gint64 *number);
/* Whether `text` is one of `headings` ("from|source"), whatever its case and punctuation. */
bool scg_text_is_heading(const char *text, const char *headings);

/* Sets `error` (SCG_ERROR_INVALID) to `line 3: "text" problem`, and returns false. */
bool scg_text_refuse(size_t line, const char *text, const char *problem, GError **error);
/* Appends ", 3 nodes" to a summary. */
void scg_text_append_count(GString *summary, size_t count, const char *noun);
