/* slot.h - a thread that does one job at a time. */
#pragma once
#include "referee/job.h"

/* A child that has been idle for this many seconds is ended; an idle slot empties its caches. */
enum { SCG_SLOT_REST_S = 15 };

/* The thread ends when the desk is closed. */
GThread *scg_slot_start(ScgDesk *desk);
