#include "matcher/clocks.h"

enum { CHECK_MS = 200 };

/* A scholar who is at work on other prompts has shown up, however long this one has waited. */
static const char END_LATE_PROMPTS[] =
    "UPDATE prompt SET outcome = CASE WHEN collected THEN 'timeout' ELSE 'no-show' END::outcome "
    "WHERE id = ANY (ARRAY("
    "    SELECT id FROM prompt p"
    "    WHERE outcome IS NULL AND NOT taken AND due_at < (SELECT play_time())"
    "      AND (collected OR NOT EXISTS ("
    "              SELECT FROM attendance WHERE scholar_id = p.scholar_id"
    "                 AND answered_at + p.collect_time >= (SELECT play_time()))"
    "           AND NOT EXISTS (SELECT FROM open_prompt"
    "                           WHERE scholar_id = p.scholar_id AND collected))"
    "    ORDER BY due_at LIMIT 5000 FOR UPDATE SKIP LOCKED))";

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
