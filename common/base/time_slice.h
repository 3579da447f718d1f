/* time_slice.h - keeps a long computation from delaying the short ones on its processor. */
#pragma once
#include <stdbool.h>
#include <sys/types.h>

/* A computation is long from here on. */
enum { SCG_LONG_COMPUTATION_US = 50000 };

/* Gives the thread (0 for this one) the longest time slice, or the usual one again. Its share of
 * the processor stays the same, but Linux from 6.12 on then lets a thread that wakes go first,
 * which would otherwise wait for the slice to end. Older ones ignore this. */
void scg_time_slice_set(pid_t thread, bool is_long);
