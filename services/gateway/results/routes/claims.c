/* One claim: its evidence and history, and the positions that the caller holds. */
#include "gateway/results/claims.h"

#include "gateway/accounts/visibility.h"
#include "gateway/http/router.h"
#include "gateway/labs/labels.h"

static bool list_evidence(ScgRequest *request, GError **error)
{
    static const char sql[] =
        "SELECT g.id, json_build_object('game', g.id, 'verdict', evidence, 'proof', proof,"
        "    'retired', retired, 'played_at', played_at, 'winner', w.name,"
        "    'loser', (SELECT name FROM scholar WHERE id = loser_id), 'own', w.account_id = $5,"
        "    'likes', likes, 'liked', liked) "
        "FROM (SELECT * FROM judged_game"
        "      WHERE claim_id = $1 AND evidence IS NOT NULL AND ($2::bigint IS NULL OR id < $2)"
        "      AND ($4 OR coalesce(tournament_id, 0) NOT IN (SELECT unnest(secret_tournaments())))"
        "      ORDER BY id DESC LIMIT $3) g "
        "JOIN scholar w ON w.id = winner_id,"
        "LATERAL (SELECT count(*) AS likes, count(*) FILTER (WHERE account_id = $5) > 0 AS liked"
        "         FROM liking WHERE game_id = coalesce(g.replaces, g.id)) l "
        "ORDER BY g.id DESC";
    ScgStoredLab lab;
    ScgPage page;
    g_autofree char *claim = scg_request_claim(request, &lab, error);
    if (claim == NULL || !scg_request_page(request, SCG_CURSOR_NUMBER, &page, error))
        return false;
    PGresult *rows = scg_db_query(
        request->db, sql,
        SCG_ARGS(claim, page.cursor, page.fetch, SCG_OWNS_LAB(request), SCG_READER(request)),
        error);
    return scg_reply_page(request, &page, "evidence", rows, scg_write_json_column);
}

static bool get_history(ScgRequest *request, GError **error)
{
    static const char sql[] =
        "SELECT c.id, json_build_object('belief', b.belief,"
        "  'breakthroughs', array_to_json(ARRAY("
        "    SELECT json_build_object('scholar', name, 'kind', k.kind, 'game', game_id,"
        "                             'points', points)"
        "    FROM breakthrough k"
        "    JOIN scholar ON scholar.id = scholar_id JOIN game ON game.id = game_id"
        "    WHERE k.lab_id = (SELECT lab_id FROM claim WHERE id = $1)"
        "      AND k.claim_id = $1 AND ($2 OR game_is_public(tournament_id)) ORDER BY game_id)),"
        "  'scholars', array_to_json(ARRAY("
        "    SELECT json_build_object('name', name, 'strength', coalesce(strength, 0.5),"
        "        'supported', count(*) FILTER (WHERE won AND winner = 'verifier'),"
        "        'refuted', count(*) FILTER (WHERE won AND winner = 'falsifier'),"
        "        'lost', count(*) FILTER (WHERE NOT won),"
        "        'first_win', min(g.id) FILTER (WHERE won))"
        "    FROM judged_game g,"
        "    LATERAL (VALUES (winner_id, true), (loser_id, false)) seat (who, won)"
        "    JOIN scholar ON scholar.id = who LEFT JOIN standing ON scholar_id = who"
        "    WHERE g.claim_id = c.id AND ended <> 'forfeit'"
        "      AND ($2 OR coalesce(tournament_id, 0) NOT IN (SELECT unnest(secret_tournaments())))"
        "    GROUP BY name, strength ORDER BY coalesce(strength, 0.5) DESC, name))),"
        "  c.id, c.family, c.params, status_json(c.id, b.status, b.grounds) "
        "FROM claim c LEFT JOIN belief b ON b.claim_id = c.id WHERE c.id = $1";
    ScgStoredLab lab;
    g_autofree char *claim = scg_request_claim(request, &lab, error);
    g_autoptr(PGresult) row =
        claim != NULL
            ? scg_db_query(request->db, sql, SCG_ARGS(claim, SCG_OWNS_LAB(request)), error)
            : NULL;
    return row != NULL && scg_reply_about_claim(request, row);
}

static bool get_labels(ScgRequest *request, GError **error)
{
    ScgStoredLab lab;
    g_autofree char *claim = scg_request_claim(request, &lab, error);
    if (claim == NULL)
        return false;
    g_autoptr(PGresult) row =
        scg_db_query(request->db, "SELECT params FROM claim WHERE id = $1", SCG_ARGS(claim), error);
    if (row == NULL)
        return false;
    g_autoptr(json_t) params = json_loads(scg_db_text(row, 0, 0), 0, NULL);
    json_t *labels = scg_labels_of(request, lab.id, params, error);
    return labels != NULL && scg_reply_json(request, 200, json_pack("{so}", "labels", labels));
}

/* Holding a position tells who won, so it shows no sooner than the game that began it. The
 * positions are sorted first, so that only the games of those on the page are looked up. */
static bool list_positions(ScgRequest *request, GError **error)
{
    static const char sql[] =
        "SELECT since_game, json_build_object('scholar', s.name, 'position', position,"
        "    'since_game', since_game, 'belief', b.belief),"
        "    c.id, c.family, c.params, status_json(c.id, b.status, b.grounds) "
        "FROM (SELECT * FROM ("
        "          SELECT h.* FROM current_held h JOIN scholar s ON s.id = scholar_id"
        "          LEFT JOIN belief b ON $6 AND b.claim_id = h.claim_id"
        "          WHERE s.lab_id = $1 AND s.account_id = $5"
        "            AND ($2::bigint IS NULL OR since_game < $2)"
        "            AND (NOT $6 OR held_verdict(b.status) <> (position = 'verifier'))"
        "          ORDER BY since_game DESC OFFSET 0) newest_first"
        "      WHERE $4 OR game_is_public((SELECT tournament_id FROM game WHERE id = since_game))"
        "      LIMIT $3) h "
        "JOIN scholar s ON s.id = scholar_id JOIN claim c ON c.id = h.claim_id "
        "LEFT JOIN belief b ON b.claim_id = c.id ORDER BY since_game DESC";
    ScgStoredLab lab;
    ScgPage page;
    bool contradicted = false;
    if (!scg_request_lab(request, &lab, error) ||
        !scg_request_flag(request, "contradicted", &contradicted, error) ||
        !scg_request_page(request, SCG_CURSOR_NUMBER, &page, error))
        return false;
    PGresult *rows =
        scg_db_query(request->db, sql,
                     SCG_ARGS(SCG_INT(lab.id), page.cursor, page.fetch, SCG_OWNS_LAB(request),
                              SCG_READER(request), SCG_BOOL(contradicted)),
                     error);
    return scg_reply_page(request, &page, "positions", rows, scg_write_about_claim);
}

const ScgRoute scg_routes_claims[] = {
    {.method = "GET",
     .pattern = "/labs/{lab}/claims/{claim}/evidence",
     .access = SCG_ACCESS_LAB_READER,
     .summary = "The games that an unforced scholar won on a claim, the newest first, with likes",
     .query = SCG_PAGE_QUERY,
     .handler = list_evidence},
    {.method = "GET",
     .pattern = "/labs/{lab}/claims/{claim}/history",
     .access = SCG_ACCESS_LAB_READER,
     .summary = "Who has supported and refuted a claim, how often, and how strong they are",
     .handler = get_history},
    {.method = "GET",
     .pattern = "/labs/{lab}/claims/{claim}/labels",
     .access = SCG_ACCESS_LAB_READER,
     .summary = "What people call a claim's parameters, and their nodes",
     .handler = get_labels},
    {.method = "GET",
     .pattern = "/labs/{lab}/positions",
     .access = SCG_ACCESS_LAB_MEMBER,
     .summary = "The positions that the caller's scholars hold, the newest first",
     .query = "contradicted " SCG_PAGE_QUERY,
     .handler = list_positions},
    {0},
};
