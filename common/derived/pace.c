#include "derived/pace.h"

/* Work gets one part of the time in ten, and may run this far ahead of that share. */
enum { PARTS = 10 };
static const gint64 BURST = 2 * G_TIME_SPAN_SECOND;
/* Being up to date matters more than the share. */
static const gint64 LONGEST_REST = 250 * G_TIME_SPAN_MILLISECOND;

gint64 scg_pace_after(ScgPace *pace, gint64 began, gint64 now)
{
    gint64 owed = MAX(pace->paid_until, began) + (now - began) * PARTS;
    pace->paid_until = MIN(owed, now + BURST + LONGEST_REST);
    return MAX(now, pace->paid_until - BURST);
}
