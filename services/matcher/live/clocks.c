#include "matcher/live/clocks.h"

enum { CHECK_MS = 200 };

/* A scholar who is at work on other prompts has shown up, however long this one has waited, and so
 * has one whose move has just timed out. But a board that is left open collects one prompt after
 * another: so a person's third timeout in a row is a no-show. */
static const char END_LATE_PROMPTS[] =
    "WITH late AS MATERIALIZED ("
    "    SELECT id, p.scholar_id, collected,"
    "           CASE WHEN due_at - move_time < a.answered_at THEN greatest(a.missed, 1)"
    "                WHEN due_at - move_time < a.answered_at + collect_time THEN a.missed + 1"
    "                ELSE 1 END AS missed"
    "    FROM prompt p LEFT JOIN attendance a USING (scholar_id)"
    "    WHERE outcome IS NULL AND NOT taken AND due_at < (SELECT play_time())"
    "      AND (collected OR (a.answered_at + collect_time >= (SELECT play_time())) IS NOT TRUE"
    "           AND NOT EXISTS (SELECT FROM open_prompt"
    "                           WHERE scholar_id = p.scholar_id AND collected))"
    "    ORDER BY due_at LIMIT 5000 FOR UPDATE OF p SKIP LOCKED),"
    "timed_out AS (SELECT * FROM late WHERE collected"
    "    AND (missed < 3 OR (SELECT kind FROM scholar WHERE id = late.scholar_id) <> 'person')),"
    "attended AS (INSERT INTO attendance"
    "    SELECT scholar_id, (SELECT play_time()), max(missed) FROM timed_out GROUP BY 1 ORDER BY 1"
    "    ON CONFLICT (scholar_id) DO UPDATE"
    "    SET answered_at = excluded.answered_at, missed = excluded.missed) "
    "UPDATE prompt SET outcome ="
    "    CASE WHEN id = ANY (ARRAY(SELECT id FROM timed_out)) THEN 'timeout'"
    "                                 ELSE 'no-show' END::outcome "
    "WHERE id = ANY (ARRAY(SELECT id FROM late))";

static const char QUEUE_ANSWERED_MATCHES[] =
    "UPDATE match SET state = 'queued' WHERE id = ANY (ARRAY("
    "    SELECT id FROM match WHERE state = 'parked' AND id = ANY (ARRAY("
    "        SELECT DISTINCT match_id FROM prompt WHERE outcome IS NOT NULL AND NOT taken))"
    "    FOR UPDATE SKIP LOCKED)) "
    /* A crash that loses this leaves the answers, so it need not wait for the disk. */
    "RETURNING set_config('synchronous_commit', 'off', true)";

bool scg_clocks_tick(ScgClocks *clocks, ScgService *service, bool parked)
{
    ScgDb *db = scg_db_keyed(scg_service_db(service));
    g_autoptr(GError) error = NULL;
    bool answered = scg_service_hinted(service, SCG__HINT__TOPIC__TOPIC_ANSWERS);
    gint64 now = g_get_monotonic_time();
    if (!answered && !parked)
        return false;
    if (now >= clocks->next_check) {
        clocks->next_check = now + CHECK_MS * G_TIME_SPAN_MILLISECOND;
        if (!scg_db_run(db, END_LATE_PROMPTS, SCG_NO_ARGS, &error))
            scg_service_report(service, &error);
    }
    g_autoptr(PGresult) queued = scg_db_query(db, QUEUE_ANSWERED_MATCHES, SCG_NO_ARGS, &error);
    scg_service_report(service, &error);
    return queued != NULL && PQntuples(queued) > 0;
}
