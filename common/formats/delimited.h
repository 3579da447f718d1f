/* delimited.h - what the graph formats that are plain rows of fields share. For this folder only.
 */
#pragma once
#include "formats/builder.h"

/* How many rows are looked at to detect a file's shape, and how many of them may be titles. */
#define SCG_SAMPLE_ROWS 200
#define SCG_MAX_TITLE_ROWS 10

/* A value of ScgInput.comments that only the file itself can give. */
enum { SCG_MARKS_MAY_START_NAMES = SCG_NO + 1 };

/* Detects the input's separator, and what a line that starts like "#maths" is. With `any_width`,
 * rows may differ in width. */
bool scg_delimited_detect(ScgInput *input, bool any_width, GError **error);
/* The rows, as far as the input has been detected. */
ScgRows *scg_delimited_rows(const ScgInput *input);
/* Gives the node that the row's `column` names. */
bool scg_delimited_read_node(ScgBuilder *builder, const ScgRows *rows, size_t column, guint32 *node,
                             GError **error);

/* Whether `text` starts networkx's attributes of an edge: {'weight': 2}. */
bool scg_starts_attributes(const char *text);
/* Finds the columns that the usual words head, as in "source,target". */
bool scg_find_usual_ends(char *const *row, size_t *from, size_t *to);

typedef struct {
    size_t from, to, weight;
} ScgEdgeColumns;

/* Sets the columns that the owner gave, if any, by number or in `heading` (which may be NULL). */
bool scg_find_given_columns(const ScgInput *input, char *const *heading, ScgEdgeColumns *columns,
                            GError **error);
