/* text.h - users' text, made fit to show. */
#pragma once
#include <glib.h>
#include <stdbool.h>

/* Valid UTF-8 in which no character can steer a terminal: each becomes \xNN. With `keep_lines`,
 * line feeds and tabs stay. Free it with g_free. */
char *scg_text_inert(const char *text, bool keep_lines);

/* The one of `candidates` (NULL-terminated) that `word` most likely misspells, or NULL. */
const char *scg_text_nearest(const char *word, const char *const *candidates);

/* `text` as one word of a shell command, quoted only if it must be. Free it with g_free. */
char *scg_shell_word(const char *text);
