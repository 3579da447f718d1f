/* What a lab's crowd has settled: beliefs, records, and the history of one claim. */
#include "gateway/implied.h"
#include "gateway/render.h"
#include "gateway/router.h"
#include "gateway/visibility.h"

/* A row is the cursor, an object's other members as JSON, the claim, and perhaps what implies it.
 */
static bool write_about_claim(GString *out, const PGresult *rows, int row)
{
    g_string_append(out, "{\"claim\":");
    scg_write_claim(out, rows, row, 2);
    if (PQnfields(rows) > 5)
        scg_write_string_member(out, "implied_by", scg_db_text(rows, row, 5));
    g_string_append_printf(out, ",%s", scg_db_text(rows, row, 1) + 1);
    return true;
}

/* A claim that no scholar has played in this lab is listed if it has a derived verdict, which is
 * worked out where `tried`. */
#define BELIEFS_AFTER_CURSOR(tried)                                                             \
    "   (SELECT to_json(shown) FROM (SELECT"                                                    \
    "        b.belief, coalesce((SELECT 'proved-false' FROM pair p"                             \
    "            WHERE (metalab_id, reduction, p.status) = ($1, c.family, 'refuted') LIMIT 1)," \
    "            b.status, 'open') AS status,"                                                  \
    "        coalesce(b.games, 0) AS games, coalesce(b.evidence_for, 0) AS evidence_for,"       \
    "        coalesce(b.evidence_against, 0) AS evidence_against, b.proof_game,"                \
    "        derived_verdict(c.id, $6, $7) AS derived_verdict) shown),"                         \
    "   c.id, c.family, c.params, held_verdict(b.status) IS NOT true AND c.family = ANY ("      \
    "       ARRAY(SELECT family FROM optimisation_family WHERE lab_id = $1)) "                  \
    "FROM claim c LEFT JOIN belief b ON b.claim_id = c.id "                                     \
    "WHERE c.lab_id = $1 AND CASE WHEN b.claim_id IS NOT NULL AND EXISTS ("                     \
    "        SELECT FROM game WHERE claim_id = c.id AND lifted_from IS NULL OFFSET 0)"          \
    "    THEN $5 OR claim_is_public(c.id)"                                                      \
    "    WHEN $2 AND ($5 OR claim_is_public(c.id)) THEN true"                                   \
    "    WHEN " tried " OR b.claim_id IS NOT NULL"                                              \
    "    THEN derived_verdict(c.id, $6, $7) IS NOT NULL END "

/* The telling order goes through all claims for one page, so it tries only some. */
#define SOME_UNPLAYED                                 \
    "c.id IN (SELECT id FROM claim WHERE lab_id = $1" \
    "         AND NOT EXISTS (SELECT FROM belief WHERE claim_id = id) ORDER BY id LIMIT 1000)"

/* What is held true is the answer that an owner came for; what is disputed needs attention. */
#define TELLING_ORDER                                                                            \
    "ORDER BY CASE WHEN b.status IN ('proved-true', 'believed-true') THEN 0"                     \
    "              WHEN b.status = 'disputed' THEN 1 WHEN b.status <> 'open' THEN 2 ELSE 3 END," \
    "         b.games DESC NULLS LAST, c.id"

static bool list_beliefs(ScgRequest *request, GError **error)
{
    enum { BY_ID, TELLING };
    static const char *const orders[] = {[BY_ID] = "id", [TELLING] = "telling", NULL};
    static const char *const sql[] = {
        [BY_ID] = "SELECT c.id," BELIEFS_AFTER_CURSOR(
            "true") "AND ($3::uuid IS NULL OR c.id > $3) ORDER BY c.id LIMIT $4",
        [TELLING] = "SELECT row_number() OVER (" TELLING_ORDER ") AS place," BELIEFS_AFTER_CURSOR(
            SOME_UNPLAYED) "ORDER BY place OFFSET $3 LIMIT $4",
    };
    ScgStoredLab lab;
    ScgPage page;
    int order = BY_ID;
    bool unplayed = false;
    if (!scg_request_lab(request, &lab, error) ||
        !scg_request_choice(request, "order", orders, &order, error) ||
        !scg_request_flag(request, "unplayed", &unplayed, error) ||
        !scg_request_page(request, order == BY_ID ? SCG_CURSOR_UUID : SCG_CURSOR_NUMBER, &page,
                          error))
        return false;
    g_autoptr(PGresult) rows =
        scg_db_query(request->db, sql[order],
                     SCG_ARGS(SCG_INT(lab.id), SCG_BOOL(unplayed), page.cursor, page.fetch,
                              SCG_OWNS_LAB(request), SCG_IS_ADMIN(request), SCG_READER(request)),
                     error);
    return rows != NULL && scg_fill_implied(request, &lab, rows, 3, error) &&
           scg_reply_page(request, &page, "claims", g_steal_pointer(&rows), write_about_claim);
}

static bool list_records(ScgRequest *request, GError **error)
{
    /* A claim can be public while the game that holds its witness is not. */
    static const char sql[] =
        "SELECT r.claim_id, json_build_object('status', status, 'finder', finder(g.id),"
        "    'found_at', g.played_at, 'game', g.id, 'witness', CASE WHEN g.id IS NOT NULL THEN"
        "        array_to_json(ARRAY("
        "            SELECT json_build_object('point', move -> 'point', 'value', move -> 'value')"
        "            FROM json_array_elements(g.moves::json) move WHERE move ->> 'by' = "
        "'verifier'))"
        "    END), r.claim_id, family, params "
        "FROM record_claim r "
        "LEFT JOIN game g ON g.id = r.game_id AND ($4 OR game_is_public(g.tournament_id)) "
        "WHERE r.lab_id = $1 AND ($2::uuid IS NULL OR r.claim_id > $2)"
        "  AND ($4 OR claim_is_public(r.claim_id)) "
        "ORDER BY r.claim_id LIMIT $3";
    ScgStoredLab lab;
    ScgPage page;
    if (!scg_request_lab(request, &lab, error) ||
        !scg_request_page(request, SCG_CURSOR_UUID, &page, error))
        return false;
    PGresult *rows = scg_db_query(
        request->db, sql, SCG_ARGS(SCG_INT(lab.id), page.cursor, page.fetch, SCG_OWNS_LAB(request)),
        error);
    return scg_reply_page(request, &page, "records", rows, write_about_claim);
}

static bool get_history(ScgRequest *request, GError **error)
{
    static const char sql[] =
        "SELECT c.id, json_build_object('status', coalesce(b.status, 'open'), 'belief', b.belief,"
        "  'breakthroughs', array_to_json(ARRAY("
        "    SELECT json_build_object('scholar', name, 'kind', k.kind, 'game', game_id, 'points', "
        "points)"
        "    FROM breakthrough k"
        "    JOIN scholar ON scholar.id = scholar_id JOIN game ON game.id = game_id"
        "    WHERE k.claim_id = c.id AND ($3 OR game_is_public(tournament_id)) ORDER BY game_id)),"
        "  'scholars', array_to_json(ARRAY("
        "    SELECT json_build_object('name', name, 'strength', coalesce(strength, 0.5),"
        "        'supported', count(*) FILTER (WHERE won AND winner = 'verifier'),"
        "        'refuted', count(*) FILTER (WHERE won AND winner = 'falsifier'),"
        "        'lost', count(*) FILTER (WHERE NOT won), 'first_win', min(g.id) FILTER (WHERE "
        "won))"
        "    FROM judged_game g, LATERAL (VALUES (winner_id, true), (loser_id, false)) seat (who, "
        "won)"
        "    JOIN scholar ON scholar.id = who LEFT JOIN standing ON scholar_id = who"
        "    WHERE g.claim_id = c.id AND ended <> 'forfeit' AND ($3 OR "
        "game_is_public(tournament_id))"
        "    GROUP BY name, strength ORDER BY coalesce(strength, 0.5) DESC, name))),"
        "  c.id, c.family, c.params "
        "FROM (SELECT * FROM claim WHERE lab_id = $1 AND ($3 OR claim_is_public(id))"
        "      AND id BETWEEN rpad($2, 32, '0')::uuid AND rpad($2, 32, 'f')::uuid LIMIT 2) c "
        "LEFT JOIN belief b ON b.claim_id = c.id";
    ScgStoredLab lab;
    if (!scg_request_lab(request, &lab, error))
        return false;
    const char *id = scg_request_param(request, "claim");
    if (!g_regex_match_simple("^[0-9a-fA-F]{4,32}\\z", id, 0, 0))
        return scg_fail(
            error, SCG_ERROR_INVALID,
            "\"%s\" is no claim's id; give 4 to 32 digits of one that `scg beliefs` shows", id);
    g_autoptr(PGresult) rows =
        scg_db_query(request->db, sql, SCG_ARGS(SCG_INT(lab.id), id, SCG_OWNS_LAB(request)), error);
    if (rows == NULL)
        return false;
    if (PQntuples(rows) == 0)
        return scg_fail(error, SCG_ERROR_NOT_FOUND, "there is no claim %s in \"%s\"", id, lab.name);
    if (PQntuples(rows) > 1)
        return scg_fail(error, SCG_ERROR_CONFLICT, "several claims start with %s; give more digits",
                        id);
    g_autoptr(GString) history = g_string_new(NULL);
    write_about_claim(history, rows, 0);
    return scg_reply_json_text(request, 200, history->str);
}

const ScgRoute scg_routes_beliefs[] = {
    {.method = "GET",
     .pattern = "/labs/{lab}/beliefs",
     .access = SCG_ACCESS_LAB_READER,
     .summary = "A lab's claims, and what the crowd believes of them",
     .query = "unplayed order " SCG_PAGE_QUERY,
     .handler = list_beliefs},
    {.method = "GET",
     .pattern = "/labs/{lab}/records",
     .access = SCG_ACCESS_LAB_READER,
     .summary = "The strongest claims held true, with their witnesses and finders",
     .query = SCG_PAGE_QUERY,
     .handler = list_records},
    {.method = "GET",
     .pattern = "/labs/{lab}/claims/{claim}/history",
     .access = SCG_ACCESS_LAB_READER,
     .summary = "Who has supported and refuted a claim, how often, and how strong they are",
     .handler = get_history},
    {0},
};
