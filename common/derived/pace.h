/* pace.h - keeps steady work to a small share of a core, and lets a short burst through at once.
 * No I/O; times are monotonic microseconds. */
#pragma once
#include <glib.h>

/* Start from {0}. */
typedef struct {
    gint64 paid_until; /* when the work so far will have been made up for by rest */
} ScgPace;

/* Counts work from `began` to `now`, and returns when the next may begin. */
gint64 scg_pace_after(ScgPace *pace, gint64 began, gint64 now);
