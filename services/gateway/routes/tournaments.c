/* Tournaments. */
#include "gateway/labs.h"
#include "gateway/matchers.h"
#include "gateway/plan.h"
#include "gateway/router.h"
#include "gateway/visibility.h"
#include "store/blob.h"

/* What is told of the tournament `t`, in a list and alone. Every operator on the plan would unpack
 * its sweep again, so it is read once. $4 is whether the caller owns the lab: the seed would give
 * away the pairings and the opponents' seeds, and a void game's reason a move. */
#define TOURNAMENT_COLUMNS                                                                    \
    "t.id, l.name AS lab, t.lab_version, t.state, p.format, p.claims, p.family, p.cycles,"    \
    "CASE WHEN $4 OR t.ended_at IS NOT NULL THEN p.seed END AS seed, t.encounters, t.round, " \
    "t.rounds,"                                                                               \
    "(SELECT count(*) FROM entrant WHERE tournament_id = t.id) AS entrant_count,"             \
    "t.matches_played, t.matches_planned, t.games, t.void_games,"                             \
    "CASE WHEN $4 OR game_is_public(t.id) THEN t.void_reason END AS void_reason,"             \
    "t.warning, t.reason, t.created_at, t.ended_at"
#define TOURNAMENT_TABLES                                                 \
    "tournament t JOIN lab l ON l.id = t.lab_id, jsonb_to_record(t.plan)" \
    "    AS p (format text, claims text, family text, seed text, cycles integer)"

static bool reply_tournament(ScgRequest *request, gint64 id, GError **error)
{
    static const char sql[] =
        "SELECT to_json(shown) FROM ("
        "    SELECT " TOURNAMENT_COLUMNS ","
        "        CASE WHEN t.state IN ('scheduled', 'running') THEN false"
        "             ELSE t.last_game <= (SELECT last_game FROM lab_settled WHERE lab_id = l.id)"
        "        END AS settled,"
        "        ARRAY(SELECT unnest($3::text[])"
        "              EXCEPT SELECT kind FROM live_service"
        "              EXCEPT SELECT 'referee' FROM live_worker WHERE $2 = ANY (offers)"
        "              ORDER BY 1) AS missing_services"
        "    FROM " TOURNAMENT_TABLES " WHERE t.id = $1) shown";
    PGresult *rows =
        scg_db_query(request->db, sql,
                     SCG_ARGS(SCG_INT(id), SCG_OFFER_REFEREE,
                              "{matcher,referee,strength,belief,metalab}", SCG_OWNS_LAB(request)),
                     error);
    return scg_reply_row(request, rows, "tournament", SCG_INT(id), error);
}

static bool get_tournament(ScgRequest *request, GError **error)
{
    gint64 id = 0;
    return scg_request_number(request, "tournament", 1, G_MAXINT32, &id, error) &&
           reply_tournament(request, id, error);
}

static bool list_tournaments(ScgRequest *request, GError **error)
{
    static const char sql[] = "SELECT id, to_json(shown) FROM ("
                              "    SELECT " TOURNAMENT_COLUMNS " FROM " TOURNAMENT_TABLES
                              "    WHERE t.lab_id = $1 AND ($2::bigint IS NULL OR t.id < $2)"
                              "    ORDER BY t.id DESC LIMIT $3) shown ORDER BY id DESC";
    return scg_reply_lab_list(request, "tournaments", SCG_CURSOR_NUMBER, sql, error);
}

static bool on_started(ScgRequest *request, const Scg__Reply *reply, GError **error)
{
    if (reply->outcome_case != SCG__REPLY__OUTCOME_TOURNAMENT_ID)
        return scg_fail(error, SCG_ERROR_IO, "the matcher's reply names no tournament");
    return reply_tournament(request, reply->tournament_id, error);
}

static bool ask_to_start(ScgRequest *request, const ScgStoredLab *stored, const char *key,
                         const json_t *body, GError **error)
{
    g_autofree char *bundle = scg_blob_get(request->db, stored->bundle.text, error);
    g_autoptr(ScgLab) lab =
        bundle != NULL ? scg_lab_from_bundle(bundle, strlen(bundle), error) : NULL;
    g_autoptr(json_t) plan = lab != NULL ? scg_plan_tournament(request, lab, body, error) : NULL;
    if (plan == NULL)
        return false;
    g_autofree char *plan_text = scg_json_text(plan);
    Scg__StartTournament start = SCG__START_TOURNAMENT__INIT;
    start.key = (char *)key;
    start.lab_id = (guint32)stored->id;
    start.lab_version = (guint32)stored->version;
    start.plan = plan_text;
    Scg__Request question = SCG__REQUEST__INIT;
    question.action_case = SCG__REQUEST__ACTION_START_TOURNAMENT;
    question.start_tournament = &start;
    scg_matchers_ask(request, &question, on_started);
    return true;
}

static const ScgField START_FIELDS[] = {
    {"key", SCG_FIELD_STRING, false},
    {"format", SCG_FIELD_STRING, false},
    {"claims", SCG_FIELD_STRING, false},
    {"family", SCG_FIELD_STRING, false},
    {"rounds", SCG_FIELD_INTEGER, false},
    {"cycles", SCG_FIELD_INTEGER, false},
    {"encounters", SCG_FIELD_INTEGER, false},
    {"seed", SCG_FIELD_STRING, false},
    {"params", SCG_FIELD_OBJECT, false},
    {"sweep", SCG_FIELD_OBJECT, false},
    {0},
};

static bool start_tournament(ScgRequest *request, GError **error)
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
        return ask_to_start(request, &lab, key, body, error);
    if (scg_db_int(started, 0, 1) != lab.id)
        return scg_fail(error, SCG_ERROR_CONFLICT,
                        "the key \"%s\" started a tournament of another lab; give a new one", key);
    return reply_tournament(request, scg_db_int(started, 0, 0), error);
}

const ScgRoute scg_routes_tournaments[] = {
    {.method = "GET",
     .pattern = "/labs/{lab}/tournaments",
     .access = SCG_ACCESS_LAB_READER,
     .summary = "A lab's tournaments, the newest first",
     .query = SCG_PAGE_QUERY,
     .handler = list_tournaments},
    {.method = "POST",
     .pattern = "/labs/{lab}/tournaments",
     .access = SCG_ACCESS_LAB_OWNER,
     .summary = "Start a tournament",
     .body = SCG_BODY_UPLOAD,
     .fields = START_FIELDS,
     .handler = start_tournament},
    {.method = "GET",
     .pattern = "/tournaments/{tournament}",
     .access = SCG_ACCESS_LAB_READER,
     .summary = "A tournament, and how far it has come",
     .handler = get_tournament},
    {0},
};
