#include "cli/client/catch_up.h"

#include "cli/client/fields.h"
#include "cli/output/output.h"

enum { DEFAULT_TIMEOUT_S = 60, FIRST_PAUSE_US = 10000, LONGEST_PAUSE_US = 500000 };

void scg_wait_until_caught_up(ScgClient *client, const char *lab, gint64 timeout_us)
{
    gint64 deadline = g_get_monotonic_time() +
                      (timeout_us >= 0 ? timeout_us : DEFAULT_TIMEOUT_S * G_TIME_SPAN_SECOND);
    json_int_t wanted = -1;
    for (gulong pause = FIRST_PAUSE_US;; pause = MIN(2 * pause, LONGEST_PAUSE_US)) {
        g_autoptr(json_t) progress =
            scg_client_get(client, SCG_PATH("/labs/{}/progress", lab), NULL);
        if (wanted < 0)
            wanted = scg_int_at(progress, "last_game");
        if (progress != NULL && scg_int_at(progress, "settled_game") >= wanted)
            return;
        if (progress == NULL || g_get_monotonic_time() >= deadline)
            break;
        g_usleep(pause);
    }
    scg_note("It is stored, but strengths and beliefs do not include it yet; see `scg status`.");
}
