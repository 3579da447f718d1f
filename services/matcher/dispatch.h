/* dispatch.h - takes each message from the bus to the part that answers it. */
#pragma once
#include "matcher/state.h"

/* Reads what waits, up to a limit. */
void scg_dispatch_messages(ScgMatcher *matcher);
/* Tells a worker of the running matchers. */
void scg_welcome(ScgMatcher *matcher, GBytes *peer);
