/* output.h - what commands print. Nothing that goes through here can steer the terminal. */
#pragma once
#include "base/json.h"

/* A line on stdout. */
void scg_say(const char *format, ...) G_GNUC_PRINTF(1, 2);
/* A line on stderr: progress, warnings and errors. */
void scg_note(const char *format, ...) G_GNUC_PRINTF(1, 2);
/* One JSON value on one line of stdout. */
void scg_say_json(const json_t *json);

/* A bar of `width` characters, filled to `share` in [0, 1]. Free it with g_free. */
char *scg_bar(double share, int width);

typedef struct ScgTextTable ScgTextTable;

/* `headings` is NULL-terminated. One that starts with '>' heads a right-aligned column. */
ScgTextTable *scg_text_table_new(const char *const *headings);
void scg_text_table_free(ScgTextTable *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScgTextTable, scg_text_table_free)
/* Adds the next cell; rows fill from left to right. */
void scg_text_table_add(ScgTextTable *table, const char *format, ...) G_GNUC_PRINTF(2, 3);
void scg_text_table_print(const ScgTextTable *table);

/* A progress bar on stderr. Where that is no terminal, a line now and then. Start from {0}. */
typedef struct {
    gint64 shown_at;
} ScgProgress;

void scg_progress_show(ScgProgress *progress, double share, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
/* Shows the bar a last time, and ends its line. */
void scg_progress_end(ScgProgress *progress, double share, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
