/* Rankings, and the reputation that stands beside them. */
#include "derived/standings.h"
#include "gateway/labs.h"
#include "gateway/router.h"
#include "gateway/visibility.h"

/* Each of these takes the lab's id, and gives scholars' names with more members for their rows. */

/* Learning is counted from the first strength that was not provisional. Only a scholar's last
 * revision on a claim counts, or swinging to and fro would pay. */
static const char REPUTATION_SQL[] =
    "SELECT s.name, json_build_object("
    "    'breakthroughs', coalesce(points, 0), 'upsets', coalesce(upsets, 0),"
    "    'learning', coalesce((SELECT strength FROM standing WHERE scholar_id = s.id) - ("
    "        SELECT strength FROM past_standing WHERE scholar_id = s.id"
    "        AND encounters >= " G_STRINGIFY(
        SCG_ESTABLISHED_ENCOUNTERS) " ORDER BY encounters LIMIT 1), 0),"
                                    "    'revisions', coalesce(revisions, 0),"
                                    "    'likes', (SELECT count(*) FROM liking WHERE scholar_id = "
                                    "s.id)) "
                                    "FROM scholar s "
                                    "LEFT JOIN (SELECT scholar_id AS id, sum(points) AS points "
                                    "FROM breakthrough"
                                    "           WHERE lab_id = $1 GROUP BY 1) b USING (id) "
                                    "LEFT JOIN (SELECT scholar_id AS id, sum(wins) AS upsets"
                                    "           FROM dissent JOIN belief USING (claim_id, lab_id)"
                                    "           WHERE lab_id = $1 AND verdict = "
                                    "held_verdict(status) GROUP BY 1) u USING (id) "
                                    "LEFT JOIN (SELECT scholar_id AS id, count(*) AS revisions"
                                    "           FROM (SELECT DISTINCT ON (scholar_id, claim_id) * "
                                    "FROM revision"
                                    "                 WHERE lab_id = $1 ORDER BY scholar_id, "
                                    "claim_id, id DESC) last"
                                    "           JOIN belief USING (claim_id)"
                                    "           WHERE (position = 'verifier') = "
                                    "held_verdict(status) GROUP BY 1) r USING (id) "
                                    "WHERE s.lab_id = $1";

static const char HISTORY_SQL[] =
    "SELECT name, json_build_object('history', array_to_json(ARRAY("
    "    SELECT json_build_object('at', played_at, 'encounters', encounters, 'strength', strength)"
    "    FROM past_standing WHERE scholar_id = s.id ORDER BY encounters))) "
    "FROM scholar s WHERE lab_id = $1";

static const char USERS_SQL[] =
    "SELECT s.name, json_build_object('user', a.name, 'full_name', full_name, 'email', email) "
    "FROM scholar s JOIN account a ON a.id = account_id WHERE lab_id = $1";

static bool annotate(ScgDb *db, const char *sql, gint64 lab_id, json_t *scholars, GError **error)
{
    g_autoptr(PGresult) rows = scg_db_query(db, sql, SCG_ARGS(SCG_INT(lab_id)), error);
    if (rows == NULL)
        return false;
    g_autoptr(GHashTable) more = g_hash_table_new(g_str_hash, g_str_equal);
    for (int row = 0; row < PQntuples(rows); row++)
        g_hash_table_insert(more, PQgetvalue(rows, row, 0), PQgetvalue(rows, row, 1));
    for (size_t i = 0; i < json_array_size(scholars); i++) {
        json_t *scholar = json_array_get(scholars, i);
        const char *text = g_hash_table_lookup(more, scg_json_string(scholar, "name"));
        if (text != NULL)
            json_object_update_new(scholar, scg_json_parse(text, strlen(text), NULL));
    }
    return true;
}

/* Adds an unranked row for each member, the owner aside, who has none. */
static bool add_absent(ScgDb *db, gint64 lab_id, gint64 tournament, json_t *scholars,
                       GError **error)
{
    static const char sql[] =
        "SELECT a.name, full_name, email FROM member m JOIN account a ON a.id = m.account_id "
        "WHERE m.lab_id = $1 AND a.id <> (SELECT owner_id FROM lab WHERE id = $1) AND a.id NOT IN ("
        "    SELECT account_id FROM scholar WHERE lab_id = $1 AND ($2 = 0"
        "        OR id IN (SELECT scholar_id FROM entrant WHERE tournament_id = $2))) "
        "ORDER BY a.name";
    g_autoptr(PGresult) rows =
        scg_db_query(db, sql, SCG_ARGS(SCG_INT(lab_id), SCG_INT(tournament)), error);
    for (int row = 0; rows != NULL && row < PQntuples(rows); row++) {
        const char *user = scg_db_text(rows, row, 0);
        json_array_append_new(
            scholars,
            json_pack("{ss sn sf sf si si si si sb sn ss ss? ss?}", "name", user, "rank",
                      "strength", SCG_UNPLAYED_STRENGTH, "payoff", 0.0, "faults", 0, "encounters",
                      0, "passed", 0, "forfeits", 0, "provisional", true, "group", "user", user,
                      "full_name", scg_db_text(rows, row, 1), "email", scg_db_text(rows, row, 2)));
    }
    return rows != NULL;
}

static bool add_stability(ScgDb *db, gint64 lab_id, json_t *board, GError **error)
{
    g_autoptr(PGresult) row =
        scg_db_query(db, "SELECT quiet_since($1) + quiet_needed($1, now()) <= now()",
                     SCG_ARGS(SCG_INT(lab_id)), error);
    if (row != NULL)
        json_object_set_new(board, "stable", json_boolean(scg_db_bool(row, 0, 0)));
    return row != NULL;
}

static bool add_extras(ScgRequest *request, gint64 lab_id, gint64 tournament, json_t *board,
                       GError **error)
{
    bool reputation = false, history = false, roster = false;
    if (!scg_request_flag(request, "reputation", &reputation, error) ||
        !scg_request_flag(request, "history", &history, error) ||
        !scg_request_flag(request, "roster", &roster, error))
        return false;
    if (tournament != 0 && (reputation || history))
        return scg_fail(error, SCG_ERROR_INVALID,
                        "reputation and history are of the whole lab; leave out the tournament");
    ScgDb *db = request->db;
    json_t *scholars = json_object_get(board, "scholars");
    if (reputation && (!annotate(db, REPUTATION_SQL, lab_id, scholars, error) ||
                       !add_stability(db, lab_id, board, error)))
        return false;
    if (history && !annotate(db, HISTORY_SQL, lab_id, scholars, error))
        return false;
    return !roster || !scg_request_owns_lab(request) ||
           (annotate(db, USERS_SQL, lab_id, scholars, error) &&
            add_absent(db, lab_id, tournament, scholars, error));
}

static bool get_leaderboard(ScgRequest *request, GError **error)
{
    ScgStoredLab lab;
    gint64 tournament;
    if (!scg_request_lab(request, &lab, error) ||
        !scg_request_tournament(request, &lab, &tournament, error))
        return false;
    int by = lab.rank_by;
    if (!scg_request_choice(request, "by", scg_rank_by_words, &by, error))
        return false;
    g_autoptr(GArray) standings = tournament != 0
                                      ? scg_standings_of_tournament(request->db, tournament, error)
                                      : scg_standings_of_lab(request->db, lab.id, error);
    if (standings == NULL)
        return false;
    scg_standings_rank(standings, (ScgRankBy)by);
    g_autoptr(json_t) board = scg_leaderboard_json(standings, (ScgRankBy)by);
    return add_extras(request, lab.id, tournament, board, error) &&
           scg_reply_json(request, 200, g_steal_pointer(&board));
}

static bool put_like(ScgRequest *request, GError **error)
{
    static const char find_sql[] =
        "SELECT coalesce(replaces, g.id), s.id, s.account_id = $2, evidence IS NOT NULL "
        "FROM any_judged_game g LEFT JOIN scholar s ON s.id = winner_id "
        "WHERE g.id = $1 AND ($3 OR game_is_public(tournament_id))";
    static const char set_sql[] =
        "WITH taken_back AS (DELETE FROM liking WHERE (game_id, account_id) = ($1, $2) AND NOT $4),"
        "given AS (INSERT INTO liking SELECT $1, $2, $3 WHERE $4 ON CONFLICT DO NOTHING) "
        "SELECT json_build_object('liked', $4::boolean, 'likes', count(*) + $4::boolean::int) "
        "FROM liking WHERE game_id = $1 AND account_id <> $2";
    gint64 game = 0;
    g_autoptr(json_t) body = scg_request_object(request, error);
    if (body == NULL || !scg_request_number(request, "game", 1, G_MAXINT64, &game, error))
        return false;
    bool liked = json_is_true(json_object_get(body, "liked"));
    const char *account = SCG_INT(request->caller.account);
    g_autoptr(PGresult) found = scg_db_query(
        request->db, find_sql, SCG_ARGS(SCG_INT(game), account, SCG_OWNS_LAB(request)), error);
    if (found == NULL)
        return false;
    if (PQntuples(found) == 0)
        return scg_fail_unknown_game(SCG_INT(game), error);
    if (liked && !scg_db_bool(found, 0, 3))
        return scg_fail(error, SCG_ERROR_CONFLICT,
                        "game %s is no contribution; like one that an unforced scholar won",
                        SCG_INT(game));
    if (liked && scg_db_bool(found, 0, 2))
        return scg_fail(error, SCG_ERROR_FORBIDDEN, "you cannot like your own contribution");
    PGresult *row = scg_db_query(
        request->db, set_sql,
        SCG_ARGS(scg_db_text(found, 0, 0), account, scg_db_text(found, 0, 1), SCG_INT(liked)),
        error);
    return scg_reply_row(request, row, "game", SCG_INT(game), error);
}

const ScgRoute scg_routes_leaderboard[] = {
    {.method = "GET",
     .pattern = "/labs/{lab}/leaderboard",
     .access = SCG_ACCESS_LAB_READER,
     .summary = "The ranking of a lab's scholars, or of a tournament's entrants",
     .query = "tournament by reputation history roster",
     .handler = get_leaderboard},
    {.method = "PUT",
     .pattern = "/games/{game}/like",
     .access = SCG_ACCESS_LAB_MEMBER,
     .summary = "Likes the winner's contribution, or takes that back",
     .body = SCG_BODY_SMALL,
     .fields = (const ScgField[]){{"liked", SCG_FIELD_BOOLEAN, true}, {0}},
     .handler = put_like},
    {0},
};
