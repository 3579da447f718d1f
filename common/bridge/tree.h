/* tree.h - a process with all its descendants, as /proc shows them. */
#pragma once
#include <glib.h>
#include <stdbool.h>
#include <sys/types.h>

typedef struct {
    gint64 cpu_ms;   /* with that of the children that they have reaped */
    gint64 bytes;    /* of memory that no file backs */
    bool is_working; /* some thread runs, or waits for a processor or a disk */
} ScgTreeUsage;

ScgTreeUsage scg_tree_usage(pid_t root);

/* An array of the pid_t of the children of `parent`. */
GArray *scg_tree_children(pid_t parent);
