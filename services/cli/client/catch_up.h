/* catch_up.h - waits until a lab's strengths and beliefs include what has just been stored. */
#pragma once
#include "cli/client/client.h"

#define SCG_CATCH_UP_OPTION(variable)                                         \
    {                                                                         \
        "timeout", 0, 0, G_OPTION_ARG_FILENAME, &(variable),                  \
            "How long to wait for beliefs to follow (default: 60)", "SECONDS" \
    }

/* `timeout_us` is -1 for the default. What was stored stays stored, so giving up is only a note. */
void scg_wait_until_caught_up(ScgClient *client, const char *lab, gint64 timeout_us);
