/* output.h - text from users' code, made fit to store and to show on a terminal. */
#pragma once
#include <glib.h>

/* A copy as scg_text_inert makes it, of bytes that may include NUL. */
char *scg_output_clean(const char *bytes, size_t size);

/* Each appends to `log`, unless that is NULL or full. Errors have room left when printing has
 * none. */
void scg_output_print(GString *log, const char *bytes, size_t size);
void scg_output_error(GString *log, const char *where, const char *message);
