/* What a lab's crowd holds: beliefs and records. */
#include "gateway/accounts/visibility.h"
#include "gateway/http/router.h"
#include "gateway/results/claims.h"
#include "gateway/results/implied.h"

enum { MAX_SEARCH_BYTES = 200 };

/* These queries start with the lab's id, whether the caller owns it, whether they are an
 * administrator, and their account. */
#define READER_ARGS(lab, request) \
    SCG_INT((lab).id), SCG_OWNS_LAB(request), SCG_IS_ADMIN(request), SCG_READER(request)

/* The lab's claims, each with its belief. A refuted pair proves its reduction false. */
#define BELIEVED_CLAIMS                                                                        \
    "SELECT c.id, c.family, c.params, b.claim_id IS NOT NULL AS weighed, b.belief, b.games,"   \
    "    b.evidence_for, b.evidence_against, b.proof_game, held_verdict(b.status) AS held,"    \
    "    CASE WHEN refuted THEN 'proved-false' ELSE coalesce(b.status, 'open') END AS status," \
    "    CASE WHEN refuted THEN 'proof' ELSE b.grounds END AS grounds "                        \
    "FROM claim c LEFT JOIN belief b ON b.claim_id = c.id,"                                    \
    "LATERAL (SELECT c.family = ANY (ARRAY(SELECT DISTINCT reduction FROM pair"                \
    "                                      WHERE metalab_id = $1 AND status = 'refuted'))"     \
    "         AS refuted) reduction WHERE c.lab_id = $1 "

/* Most labs are in no reduction, and then their claims need not be looked up one by one. */
#define DERIVED_VERDICT                                                                     \
    "CASE WHEN EXISTS (SELECT FROM translation WHERE $1 IN (source_lab_id, target_lab_id))" \
    "     THEN derived_verdict(c.id, $3, $4) END"

/* Of such a claim `c`: members of its object. */
#define BELIEF_MEMBERS                                                \
    "'belief', c.belief, 'games', coalesce(c.games, 0),"              \
    "'evidence_for', coalesce(evidence_for, 0), 'evidence_against', " \
    "coalesce(evidence_against, 0),"                                  \
    "'proof_game', proof_game, 'derived_verdict', " DERIVED_VERDICT

/* The columns that follow those, as scg_fill_implied takes them. */
#define IMPLIED_BY SCG_IMPLIED_BY_SQL("$2")
#define CLAIM_COLUMNS                                                                        \
    "c.id, c.family, c.params, status_json(c.id, c.status, c.grounds),"                      \
    "CASE WHEN c.grounds = 'proof' AND proof_game IS NULL THEN " IMPLIED_BY " END,"          \
    "CASE WHEN held IS NOT true AND c.grounds IS DISTINCT FROM 'proof' AND c.family = ANY (" \
    "    ARRAY(SELECT family FROM optimisation_family WHERE lab_id = $1)) THEN weighed END "

/* $8 is a family, $9 patterns that the claim must match, and $10 one for its status. */
#define MATCHING_CLAIMS                                                                  \
    "SELECT * FROM (" BELIEVED_CLAIMS ") c "                                             \
    "WHERE ($8::text IS NULL OR family = $8) AND ($10::text IS NULL OR status LIKE $10)" \
    "  AND ($9::text[] = '{}' OR family || ' ' || params ~* ALL ($9)) "

/* If none of the lab's games is lifted or secret, its claims' games need not be looked up. The
 * min keeps PostgreSQL from reading the whole table in search of a first row. */
#define ALL_GAMES_SHOW                                                                          \
    "(SELECT min(lifted_from) IS NULL FROM game WHERE lab_id = $1 AND lifted_from IS NOT NULL)" \
    "AND ($2 OR NOT EXISTS (SELECT FROM tournament WHERE lab_id = $1"                           \
    "                       AND id IN (SELECT unnest(secret_tournaments()))))"

/* A claim that no scholar has played in this lab is listed if $7 asks for it, or if it has a
 * derived verdict, which is worked out for those that the last condition picks. Any one game
 * usually decides; the range and its order make PostgreSQL find that by the index. */
#define LISTED_OR                                                                                  \
    "CASE WHEN weighed AND " ALL_GAMES_SHOW " THEN true"                                           \
    "     WHEN weighed AND ("                                                                      \
    "         SELECT lifted_from IS NULL"                                                          \
    "            AND ($2 OR coalesce(tournament_id, 0) <> ALL ((SELECT "                           \
    "secret_tournaments())::int[]))"                                                               \
    "         FROM game WHERE claim_id BETWEEN c.id AND c.id ORDER BY claim_id LIMIT 1) THEN true" \
    "     WHEN weighed AND EXISTS ("                                                               \
    "         SELECT FROM game WHERE claim_id = c.id AND lifted_from IS NULL OFFSET 0)"            \
    "     THEN $2 OR claim_is_public(c.id)"                                                        \
    "     WHEN ($7 OR games = 0) AND ($2 OR claim_is_public(c.id)) THEN true"                      \
    "     WHEN weighed OR "
#define IF_DERIVED " THEN derived_verdict(c.id, $3, $4) IS NOT NULL END "

static const char BY_ID_SQL[] =
    "SELECT c.id, json_build_object(" BELIEF_MEMBERS ")," CLAIM_COLUMNS "FROM (" MATCHING_CLAIMS
    "AND ($5::uuid IS NULL OR id > $5) ORDER BY id OFFSET 0) c "
    "WHERE " LISTED_OR "true" IF_DERIVED "ORDER BY c.id LIMIT $6";

/* What is held true is the answer that an owner came for; what is disputed needs attention. The
 * claims are sorted first, so that only those up to the end of the page are looked into. */
static const char TELLING_SQL[] =
    "SELECT coalesce($5::bigint, 0) + row_number() OVER (),"
    "       json_build_object(" BELIEF_MEMBERS ")," CLAIM_COLUMNS
    "FROM (SELECT * FROM (" MATCHING_CLAIMS
    "          ORDER BY CASE WHEN status LIKE '%-true' THEN 0 WHEN status = 'disputed' THEN 1"
    "                        WHEN status <> 'open' THEN 2 ELSE 3 END, games DESC NULLS LAST, id"
    "          OFFSET 0) c"
    "      WHERE " LISTED_OR "c.id IN ("
    "          SELECT id FROM claim"
    "          WHERE lab_id = $1 AND NOT EXISTS (SELECT FROM belief WHERE claim_id = id)"
    "          ORDER BY id LIMIT 1000)" IF_DERIVED "OFFSET $5 LIMIT $6) c";

/* Adds a pattern for each word: NAME=VALUE is a parameter's whole value, and any other is text. */
static bool read_search(const ScgRequest *request, GString *patterns, GError **error)
{
    const char *search = scg_request_param(request, "search");
    if (search == NULL)
        return true;
    if (strlen(search) > MAX_SEARCH_BYTES)
        return scg_fail(error, SCG_ERROR_INVALID, "search is past the limit of %d bytes",
                        MAX_SEARCH_BYTES);
    g_autoptr(GRegex) equals = g_regex_new("\\s*=\\s*", 0, 0, NULL);
    g_autofree char *tight = g_regex_replace_literal(equals, search, -1, 0, "=", 0, NULL);
    g_auto(GStrv) words = g_strsplit_set(tight, " \t", -1);
    for (char **word = words; *word != NULL; word++) {
        g_autofree char *escaped = g_regex_escape_string(*word, -1);
        g_auto(GStrv) sides = g_strsplit(escaped, "=", 2);
        g_autofree char *exact = g_strv_length(sides) == 2
                                     ? g_strdup_printf("\"%s\":\"?%s\"?[,}]", sides[0], sides[1])
                                     : NULL;
        scg_array_add_text(patterns, exact != NULL ? exact : escaped);
    }
    return true;
}

static bool list_beliefs(ScgRequest *request, GError **error)
{
    enum { BY_ID, TELLING };
    static const char *const orders[] = {[BY_ID] = "id", [TELLING] = "telling", NULL};
    static const char *const statuses[] = {"true",          "false",          "disputed",
                                           "open",          "proved-true",    "proved-false",
                                           "believed-true", "believed-false", NULL};
    ScgStoredLab lab;
    ScgPage page;
    int order = BY_ID, status = -1;
    bool unplayed = false;
    g_autoptr(GString) patterns = g_string_new(NULL);
    if (!scg_request_lab(request, &lab, error) ||
        !scg_request_choice(request, "order", orders, &order, error) ||
        !scg_request_choice(request, "status", statuses, &status, error) ||
        !scg_request_flag(request, "unplayed", &unplayed, error) ||
        !read_search(request, patterns, error) ||
        !scg_request_page(request, order == BY_ID ? SCG_CURSOR_UUID : SCG_CURSOR_NUMBER, &page,
                          error))
        return false;
    g_autofree char *ending = status >= 0 ? g_strconcat("%", statuses[status], NULL) : NULL;
    g_autoptr(PGresult) rows = scg_db_query(
        request->db, order == BY_ID ? BY_ID_SQL : TELLING_SQL,
        SCG_ARGS(READER_ARGS(lab, request), page.cursor, page.fetch, SCG_BOOL(unplayed),
                 scg_request_param(request, "family"), scg_array_text(patterns), ending),
        error);
    return rows != NULL && scg_fill_implied(request, &lab, rows, error) &&
           scg_reply_page(request, &page, "claims", g_steal_pointer(&rows), scg_write_about_claim);
}

/* Of the game `g`: the winner's moves. */
#define WINNING_MOVES                                                                  \
    "array_to_json(ARRAY("                                                             \
    "    SELECT json_build_object('point', move -> 'point', 'value', move -> 'value')" \
    "    FROM json_array_elements(g.moves::json) move WHERE move ->> 'by' = g.winner::text))"

static bool get_claim(ScgRequest *request, GError **error)
{
    /* A claim that another's proof decides has no witness of its own. */
    static const char sql[] =
        "SELECT c.id, json_build_object(" BELIEF_MEMBERS ", 'witness', ("
        "    SELECT json_build_object('game', g.id, 'finder', finder(g.id), 'found_at', played_at,"
        "        'moves', " WINNING_MOVES ", 'likes', ("
        "            SELECT count(*) FROM liking WHERE game_id = coalesce(g.replaces, g.id)))"
        "    FROM game g WHERE ($2 OR game_is_public(tournament_id)) AND g.id = ("
        "        SELECT witness[3] FROM claim_side WHERE claim_id = c.id AND verdict = held)"
        "      AND (g.proof OR c.grounds <> 'proof')"
        "))," CLAIM_COLUMNS "FROM (" BELIEVED_CLAIMS "AND c.id = $5) c";
    ScgStoredLab lab;
    g_autofree char *claim = scg_request_claim(request, &lab, error);
    if (claim == NULL)
        return false;
    g_autoptr(PGresult) row =
        scg_db_query(request->db, sql, SCG_ARGS(READER_ARGS(lab, request), claim), error);
    return row != NULL && scg_fill_implied(request, &lab, row, error) &&
           scg_reply_about_claim(request, row);
}

static bool list_records(ScgRequest *request, GError **error)
{
    /* A claim can be public while the game that holds its witness is not. */
    static const char sql[] =
        "SELECT c.id, json_build_object('finder', finder(g.id), 'found_at', g.played_at,"
        "    'game', g.id, 'witness', CASE WHEN g.id IS NOT NULL THEN " WINNING_MOVES " END,"
        "    'unrefuted_by', CASE WHEN best <> 'proved' THEN coalesce(("
        "        SELECT losers FROM claim_side WHERE claim_id = c.id AND NOT verdict), 0) END),"
        "    c.id, family, params, status_json(c.id, status, grounds) "
        "FROM (SELECT claim_id, best, (SELECT witness[3] FROM claim_side s"
        "                              WHERE s.claim_id = o.claim_id AND verdict) AS game_id"
        "      FROM ordered_claim o WHERE lab_id = $1 AND ($2::uuid IS NULL OR claim_id > $2)"
        "       AND CASE WHEN $5 THEN best = 'claimed' ELSE best IN ('proved', 'settled') END"
        "       AND best IS NOT NULL AND ($4 OR claim_is_public(claim_id))"
        "      ORDER BY claim_id LIMIT $3) r "
        "JOIN claim c ON c.id = r.claim_id JOIN belief b ON b.claim_id = c.id "
        "LEFT JOIN game g ON g.id = r.game_id AND ($4 OR game_is_public(g.tournament_id)) "
        "ORDER BY c.id";
    bool claimed = false;
    ScgStoredLab lab;
    ScgPage page;
    if (!scg_request_lab(request, &lab, error) ||
        !scg_request_flag(request, "claimed", &claimed, error) ||
        !scg_request_page(request, SCG_CURSOR_UUID, &page, error))
        return false;
    PGresult *rows = scg_db_query(request->db, sql,
                                  SCG_ARGS(SCG_INT(lab.id), page.cursor, page.fetch,
                                           SCG_OWNS_LAB(request), SCG_BOOL(claimed)),
                                  error);
    return scg_reply_page(request, &page, claimed ? "claimed" : "records", rows,
                          scg_write_about_claim);
}

const ScgRoute scg_routes_beliefs[] = {
    {.method = "GET",
     .pattern = "/labs/{lab}/beliefs",
     .access = SCG_ACCESS_LAB_READER,
     .summary = "A lab's claims, and what the crowd believes of them",
     .query = "unplayed order family status search " SCG_PAGE_QUERY,
     .handler = list_beliefs},
    {.method = "GET",
     .pattern = "/labs/{lab}/claims/{claim}",
     .access = SCG_ACCESS_LAB_READER,
     .summary = "What the crowd believes of one claim, and the moves that show it",
     .handler = get_claim},
    {.method = "GET",
     .pattern = "/labs/{lab}/records",
     .access = SCG_ACCESS_LAB_READER,
     .summary =
         "The strongest claims proved or settled, or else only claimed, with their witnesses",
     .query = "claimed " SCG_PAGE_QUERY,
     .handler = list_records},
    {0},
};
