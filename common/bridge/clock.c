#include "bridge/clock.h"

/* Time used by children that nobody reaps is in no count. A program that is at work all the while
 * is therefore taken to get at least this share of a processor. */
enum { LEAST_SHARE = 40 };

bool scg_clock_tick(ScgProgramClock *clock, ScgTreeUsage usage, gint64 limit_ms)
{
    if (clock->ticks++ > 0) {
        gint64 used_ms = MAX(usage.cpu_ms - clock->cpu_ms, 0);
        clock->charged_ms += usage.is_working ? used_ms : MAX(used_ms, SCG_CLOCK_TICK_MS);
    }
    clock->cpu_ms = usage.cpu_ms;
    return clock->charged_ms <= limit_ms &&
           clock->ticks * SCG_CLOCK_TICK_MS / LEAST_SHARE <= limit_ms;
}
