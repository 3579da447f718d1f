/* pattern.h - what a search in a string costs. Lua's matcher cannot be interrupted and reports no
 * count, so the search is first made here, in the same order, only to count its comparisons. */
#pragma once
#include <glib.h>
#include <stdbool.h>

typedef struct {
    const char *subject;
    size_t subject_size;
    const char *pattern; /* a Lua string, so a NUL follows it */
    size_t pattern_size;
    size_t start;
    bool is_plain;    /* the pattern's bytes stand for themselves */
    bool is_anchored; /* it is tried only at `start` */
    gint64 matches;   /* the search ends after so many */
} ScgPatternSearch;

/* Stops soon after `limit`, and wherever Lua would raise an error about the pattern. */
gint64 scg_search_comparisons(const ScgPatternSearch *search, gint64 limit);
