/* rows.h - decoded text, split into rows of fields, one row at a time. For this folder only. */
#pragma once
#include <csv.h>

#include "formats/text.h"

/* How wide a table or an edge list may be. */
#define SCG_MAX_FILE_COLUMNS 2000

typedef struct {
    /* The current row: fields are trimmed, and empty ones at its end are dropped. */
    char **fields; /* ended by NULL */
    size_t count;
    size_t line;
    GPtrArray *comments;        /* set it to gather where in the text each starts */
    GError *error;              /* why the rows ended early */
    bool tabs_may_be_spaces;    /* set it to split a line with no tab at its spaces */
    bool marks_may_start_names; /* set it to take a line like "#maths,ada" as a row */
    const char *rest;           /* the text below the row */
    GString *buffer;            /* its last line */
    char separator;

    /* The rest is for rows.c. */
    size_t lines_read;
    const char *const *comment_marks;
    struct csv_parser parser;
    bool in_row;
    GString *cells; /* the row's fields, each ended by NUL */
    GPtrArray *pointers;
} ScgRows;

/* A `separator` of ' ' is any run of spaces and tabs, and 0 the one that most of the first lines
 * have. Blank rows are skipped, and so are lines that start with one of `comment_marks` (ended by
 * NULL; or NULL). Borrows its arguments. */
ScgRows *scg_rows_new(const char *text, char separator, const char *const *comment_marks);
void scg_rows_free(ScgRows *rows);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScgRows, scg_rows_free)

/* Moves to the next row. After false, ask scg_rows_finish. */
bool scg_rows_next(ScgRows *rows);
/* Whether the rows ended because the text did. */
bool scg_rows_finish(ScgRows *rows, GError **error);
/* The field, or "" past the end of the row. */
const char *scg_rows_field(const ScgRows *rows, size_t column);
/* Reads a field as an integer from `least` to `most`. `what` is "a node". */
bool scg_rows_int(const ScgRows *rows, size_t column, gint64 least, gint64 most, const char *what,
                  gint64 *number, GError **error);

/* Whether `text` starts with a comment's mark that may as well be part of a name: "#maths". */
bool scg_starts_marked_name(const char *text);
