/* matching.h - a largest matching in a graph whose vertices stand in a row. No I/O. */
#pragma once
#include <glib.h>
#include <stdbool.h>

#define SCG_UNMATCHED G_MAXUINT

typedef bool (*ScgAdjacent)(guint a, guint b, const void *graph);

/* Adds to `mate` (each vertex's partner, or SCG_UNMATCHED) until no matching is larger, preferring
 * partners that stand near each other. Partners may change, but whoever has one keeps one. Only
 * the edges that are needed are asked about: about `count` of them in a dense graph. */
void scg_matching_grow(guint *mate, guint count, ScgAdjacent adjacent, const void *graph);
