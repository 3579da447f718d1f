/* A person's matches under way. Only opening a prompt starts its clock. */
#include "gateway/http/page.h"
#include "gateway/http/router.h"
#include "gateway/labs/labels.h"

/* The account $1 as a person, `s`, in the match `m`. It never learns its opponent. */
#define PEOPLE                                                                            \
    "FROM scholar s JOIN lab l ON l.id = s.lab_id JOIN entrant e ON e.scholar_id = s.id " \
    "JOIN tournament t ON t.id = e.tournament_id "                                        \
    "JOIN match m ON m.tournament_id = t.id AND s.id IN (m.first, m.second) "             \
    "WHERE s.account_id = $1 AND s.kind = 'person' "

/* Of the prompt `p`. Each answer of its scholar's starts the time to open it afresh. */
#define LEFT_MS                                                   \
    "greatest(0, 1000 * extract(epoch FROM greatest(due_at, ("    \
    "    SELECT a.answered_at + p.collect_time FROM attendance a" \
    "    WHERE a.scholar_id = p.scholar_id AND NOT p.collected)) - (SELECT play_time())))::bigint"

#define MATCH_JSON                                                                                 \
    "jsonb_build_object('id', m.id, 'lab', l.name, 'lab_version', t.lab_version,"                  \
    "    'tournament', t.id, 'round', m.round, 'scholar', s.name, 'state', m.state,"               \
    "    'format', t.format, 'tournament_state', t.state, 'poll', m.poll, 'claim', CASE"           \
    "        WHEN cardinality(m.claim_ids) = 1 THEN replace(m.claim_ids[1]::text, '-', '') END,"   \
    "    'judging', EXISTS (SELECT FROM prompt WHERE match_id = m.id AND scholar_id = s.id"        \
    "                       AND outcome IS NOT NULL AND NOT taken),"                               \
    "    'prompts', ARRAY("                                                                        \
    "        SELECT jsonb_build_object('id', id, 'number', number, 'kind', text::json ->> 'kind'," \
    "                   'family', text::json ->> 'family', 'collected', collected,"                \
    "                   'left_ms', " LEFT_MS ")"                                                   \
    "        FROM open_prompt p WHERE match_id = m.id AND scholar_id = s.id ORDER BY id LIMIT "    \
    "100))"

static bool list_inbox(ScgRequest *request, GError **error)
{
    static const char sql[] =
        "SELECT m.id, " MATCH_JSON " " PEOPLE
        "AND t.state = 'running' AND m.state IN ('queued', 'parked') "
        "AND $4 IN (0, t.id) AND m.id > coalesce($2::bigint, 0) ORDER BY m.id LIMIT $3";
    gint64 tournament = 0;
    ScgPage page;
    return scg_request_number(request, "tournament", 1, G_MAXINT32, &tournament, error) &&
           scg_request_page(request, SCG_CURSOR_NUMBER, &page, error) &&
           scg_reply_page(request, &page, "matches",
                          scg_db_query(request->db, sql,
                                       SCG_ARGS(SCG_INT(request->caller.account), page.cursor,
                                                page.fetch, SCG_INT(tournament)),
                                       error),
                          scg_write_json_column);
}

static bool get_match(ScgRequest *request, GError **error)
{
    /* Each of its games is among the lab's that were stored while its tournament ran. */
    static const char sql[] =
        "SELECT " MATCH_JSON " || jsonb_build_object('games', CASE WHEN m.state = 'finished'"
        "    AND (l.owner_id = $1 OR game_is_public(t.id)) THEN ARRAY("
        "        SELECT id FROM game WHERE lab_id = l.id AND id > t.after_game"
        "        AND id <= t.last_game AND match_id = m.id AND replaces IS NULL"
        "        ORDER BY id) END) " PEOPLE "AND m.id = $2";
    gint64 id = 0;
    return scg_request_number(request, "match", 1, G_MAXINT64, &id, error) &&
           scg_reply_row(request,
                         scg_db_query(request->db, sql,
                                      SCG_ARGS(SCG_INT(request->caller.account), SCG_INT(id)),
                                      error),
                         "match of yours with the id", SCG_INT(id), error);
}

static bool get_prompt(ScgRequest *request, GError **error)
{
    static const char sql[] =
        "WITH own AS (SELECT p.*, s.name, s.lab_id FROM open_prompt p"
        "             JOIN scholar s ON s.id = p.scholar_id"
        "             WHERE p.id = $2 AND s.account_id = $1 AND s.kind = 'person'),"
        "started AS (UPDATE open_prompt SET collected = true,"
        "                   due_at = (SELECT play_time()) + move_time"
        "            WHERE id = (SELECT id FROM own) AND NOT collected) "
        "SELECT lab_id, text, json_strip_nulls(json_build_object('id', id, 'scholar', name,"
        "    'match', match_id, 'refusal', refusal, 'left_ms', CASE WHEN collected THEN " LEFT_MS
        "    ELSE (1000 * extract(epoch FROM move_time))::bigint END)) FROM own p";
    gint64 id = 0;
    if (!scg_request_number(request, "prompt", 1, G_MAXINT64, &id, error))
        return false;
    g_autoptr(PGresult) row = scg_db_query(
        request->db, sql, SCG_ARGS(SCG_INT(request->caller.account), SCG_INT(id)), error);
    if (row == NULL)
        return false;
    if (PQntuples(row) == 0)
        return scg_reply_json(request, 200, json_pack("{sn s{}}", "prompt", "labels"));
    g_autoptr(json_t) prompt = json_loads(scg_db_text(row, 0, 1), 0, NULL);
    json_object_update_new(prompt, json_loads(scg_db_text(row, 0, 2), 0, NULL));
    json_t *labels =
        scg_labels_of(request, scg_db_int(row, 0, 0), scg_prompt_params(prompt), error);
    return labels != NULL &&
           scg_reply_json(request, 200, json_pack("{sO? so}", "prompt", prompt, "labels", labels));
}

const ScgRoute scg_routes_inbox[] = {
    {.method = "GET",
     .pattern = "/inbox",
     .access = SCG_ACCESS_SIGNED_IN,
     .summary = "The matches that the caller is playing as a person; it starts no clock",
     .query = "tournament " SCG_PAGE_QUERY,
     .handler = list_inbox},
    {.method = "GET",
     .pattern = "/matches/{match}",
     .access = SCG_ACCESS_SIGNED_IN,
     .summary = "One of the caller's matches as a person, and its games once they may be seen",
     .handler = get_match},
    {.method = "GET",
     .pattern = "/prompts/{prompt}",
     .access = SCG_ACCESS_SIGNED_IN,
     .summary = "One of the caller's open prompts as a person; it starts that one's clock",
     .handler = get_prompt},
    {0},
};
