#include "gateway/play/play_clock.h"

enum { BEAT_MS = 250, IDLE_BEAT_MS = 1000, OUTAGE_MS = 2000 };

/* After an outage, clients need time to find the gateway again: $1 gives them some. A beat that a
 * crash loses only makes the outage look longer, so none waits for the disk. */
static const char BEAT[] =
    "UPDATE play_clock SET beat_at = now(),"
    "    lost = lost + greatest('0', now() - beat_at - interval '0.5 seconds')"
    "                + CASE WHEN $1 AND now() - beat_at > '1 second' THEN interval '5 seconds'"
    "                       ELSE '0' END "
    "WHERE beat_at < now() AND (SELECT min(due_at) FROM open_prompt) IS NOT NULL "
    "RETURNING set_config('synchronous_commit', 'off', true)";

long scg_play_clock_run(ScgPlayClock *clock, ScgService *service)
{
    gint64 now_ms = g_get_monotonic_time() / G_TIME_SPAN_MILLISECOND;
    if (now_ms < clock->next_beat)
        return clock->next_beat - now_ms;
    bool was_out = clock->last_beat == 0 || now_ms - clock->last_beat > OUTAGE_MS;
    g_autoptr(GError) error = NULL;
    g_autoptr(PGresult) beaten = scg_db_query(scg_db_keyed(scg_service_db(service)), BEAT,
                                              SCG_ARGS(was_out ? "true" : "false"), &error);
    scg_service_report(service, &error);
    if (beaten != NULL)
        clock->last_beat = now_ms;
    long pause_ms = beaten != NULL && PQntuples(beaten) == 0 ? IDLE_BEAT_MS : BEAT_MS;
    clock->next_beat = now_ms + pause_ms;
    return pause_ms;
}
