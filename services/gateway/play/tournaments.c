#include "gateway/play/tournaments.h"

#include "gateway/accounts/visibility.h"
#include "gateway/http/body.h"
#include "store/quota.h"

bool scg_reply_tournament(ScgRequest *request, gint64 id, GError **error)
{
    static const char sql[] =
        "SELECT to_json(shown) FROM ("
        "    SELECT " SCG_TOURNAMENT_COLUMNS ","
        "        CASE WHEN t.state IN ('scheduled', 'running') THEN false"
        "             ELSE t.last_game <= (SELECT last_game FROM lab_settled WHERE lab_id = l.id)"
        "        END AS settled,"
        "        ARRAY(SELECT unnest($3::text[])"
        "              EXCEPT SELECT kind FROM live_service"
        "              EXCEPT SELECT 'referee' FROM live_worker WHERE $2 = ANY (offers)"
        "                  AND ($5 = ANY (offers) OR t.format NOT IN ('settle', 'challenge'))"
        "              ORDER BY 1) AS missing_services,"
        "        ARRAY(SELECT offer FROM missing_offer WHERE tournament_id = t.id ORDER BY 1)"
        "            AS missing_offers,"
        "        ARRAY(SELECT DISTINCT name FROM overdue_prompt JOIN scholar s ON s.id = scholar_id"
        "              WHERE $4 AND t.unfinished > 0 AND tournament_id = t.id ORDER BY 1)"
        "            AS waiting_for"
        "    FROM " SCG_TOURNAMENT_TABLES " WHERE t.id = $1) shown";
    PGresult *rows = scg_db_query(scg_db_keyed(request->db), sql,
                                  SCG_ARGS(SCG_INT(id), SCG_OFFER_REFEREE,
                                           "{matcher,referee,strength,belief,metalab}",
                                           SCG_OWNS_LAB(request), SCG_OFFER_SETTLING),
                                  error);
    return scg_reply_row(request, rows, "tournament", SCG_INT(id), error);
}

bool scg_reply_obeyed(ScgRequest *request, const Scg__Reply *reply, GError **error)
{
    if (reply->outcome_case != SCG__REPLY__OUTCOME_TOURNAMENT_ID)
        return scg_fail(error, SCG_ERROR_IO, "the matcher's reply names no tournament");
    return scg_reply_tournament(request, reply->tournament_id, error);
}

static bool ask_to_start(ScgRequest *request, const ScgStoredLab *stored, const char *key,
                         const json_t *body, ScgPlanner planner, GError **error)
{
    if (!scg_quota_check(request->db, request->caller.account, error))
        return false;
    g_autoptr(ScgLab) lab = scg_compile_stored_lab(request->db, stored, error);
    g_autoptr(json_t) plan = lab != NULL ? planner(request, stored, lab, body, error) : NULL;
    if (plan == NULL)
        return false;
    g_autofree char *plan_text = scg_json_text(plan);
    if (!scg_quota_store(request->db, request->caller.account, strlen(plan_text), error))
        return false;
    Scg__StartTournament start = SCG__START_TOURNAMENT__INIT;
    start.key = (char *)key;
    start.lab_id = (guint32)stored->id;
    start.lab_version = (guint32)stored->version;
    start.plan = plan_text;
    Scg__Request question = SCG__REQUEST__INIT;
    question.action_case = SCG__REQUEST__ACTION_START_TOURNAMENT;
    question.start_tournament = &start;
    scg_matchers_ask(request, &question, scg_reply_obeyed);
    return true;
}

bool scg_start_tournament(ScgRequest *request, ScgPlanner planner, GError **error)
{
    ScgStoredLab lab;
    g_autoptr(json_t) body = scg_request_object(request, error);
    if (body == NULL || !scg_request_lab(request, &lab, error))
        return false;
    const char *given_key = scg_json_string(body, "key");
    if (given_key != NULL && !g_uuid_string_is_valid(given_key))
        return scg_fail(error, SCG_ERROR_INVALID, "key is \"%s\"; give a random UUID", given_key);
    g_autofree char *key = given_key != NULL ? g_strdup(given_key) : g_uuid_string_random();

    g_autoptr(PGresult) started = scg_db_query(
        request->db, "SELECT id, lab_id FROM tournament WHERE key = $1", SCG_ARGS(key), error);
    if (started == NULL)
        return false;
    if (PQntuples(started) == 0)
        return ask_to_start(request, &lab, key, body, planner, error);
    if (scg_db_int(started, 0, 1) != lab.id)
        return scg_fail(error, SCG_ERROR_CONFLICT,
                        "the key \"%s\" started a tournament of another lab; give a new one", key);
    return scg_reply_tournament(request, scg_db_int(started, 0, 0), error);
}
