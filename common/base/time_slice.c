#include "base/time_slice.h"

/* These clash with <sched.h>, and so with GLib. */
#include <linux/sched.h>
#include <linux/sched/types.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { LONGEST_SLICE_NS = 100000000 };

void scg_time_slice_set(pid_t thread, bool is_long)
{
    struct sched_attr attributes;
    if (syscall(SYS_sched_getattr, thread, &attributes, sizeof attributes, 0) != 0)
        return;
    attributes.sched_runtime = is_long ? LONGEST_SLICE_NS : 0;
    attributes.sched_flags |= SCHED_FLAG_RESET_ON_FORK;
    syscall(SYS_sched_setattr, thread, &attributes, 0);
}
