/* edge_layout.h - where an edge list's edges start, and which columns hold them, as the top of the
 * file shows. Where it leaves that open, the file's owner is asked. For this folder only. */
#pragma once
#include "formats/delimited.h"

#define SCG_NO_COLUMN G_MAXSIZE

typedef struct {
    char **cells;
    size_t width;
    size_t line;
    bool has_attributes;
} ScgSampleRow;

typedef struct {
    ScgInput *input;
    ScgSampleRow sample[SCG_SAMPLE_ROWS];
    size_t count;
    size_t top;     /* the first row below the titles */
    size_t first;   /* the first edge */
    char **heading; /* or NULL */
    bool by_name;   /* the owner gave a column by its heading */
    bool ends_are_named;
    ScgEdgeColumns at;
    size_t one_way, two_way; /* columns that say yes or no to that */
} ScgEdgeLayout;

/* Fills in a zeroed `layout`, which borrows `input`. Clear it also after an error. */
bool scg_edge_layout_detect(ScgEdgeLayout *layout, ScgInput *input, GError **error);
void scg_edge_layout_clear(ScgEdgeLayout *layout);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ScgEdgeLayout, scg_edge_layout_clear)

/* How many fields come before networkx's attributes, or before a comment. */
size_t scg_edge_row_width(const ScgRows *rows);
/* The top row may hold just the count of nodes, and the next that of edges. Else -1. */
gint64 scg_edge_layout_count_in(const ScgEdgeLayout *layout, size_t row);
/* Whether the current row equals `row` (or NULL): files joined end to end repeat their heading. */
bool scg_edge_row_repeats(const ScgRows *rows, char *const *row);
/* Fails, and offers the columns `from` and `to` beside those that the layout has. */
bool scg_edge_layout_ask_between(const ScgEdgeLayout *layout, size_t line, const char *text,
                                 const char *problem, size_t from, size_t to, GError **error);
/* Fails, and offers the likely choices of columns. */
bool scg_edge_layout_ask_columns(const ScgEdgeLayout *layout, size_t line, const char *text,
                                 const char *problem, GError **error);
