/* What follows from the games: rankings and beliefs. */
#include "derived/standings.h"
#include "gateway/labs.h"
#include "gateway/render.h"
#include "gateway/router.h"
#include "gateway/visibility.h"

static bool get_leaderboard(ScgRequest *request, GError **error)
{
    ScgStoredLab lab;
    gint64 tournament;
    if (!scg_request_lab(request, &lab, error) ||
        !scg_request_tournament(request, &lab, &tournament, error))
        return false;
    g_autoptr(GArray) standings = tournament != 0
                                      ? scg_standings_of_tournament(request->db, tournament, error)
                                      : scg_standings_of_lab(request->db, lab.id, error);
    if (standings == NULL)
        return false;
    scg_standings_rank(standings, lab.rank_by);
    return scg_reply_json(request, 200, scg_leaderboard_json(standings, lab.rank_by));
}

/* Ends an object with the members of another, which has some. */
static void write_rest(GString *out, const char *object)
{
    g_string_append_c(out, ',');
    g_string_append(out, object + 1);
}

/* A row is the cursor, the other members as JSON, and the claim. */
static bool write_belief(GString *out, const PGresult *rows, int row)
{
    g_string_append(out, "{\"claim\":");
    scg_write_claim(out, rows, row, 2);
    write_rest(out, scg_db_text(rows, row, 1));
    return true;
}

#define BELIEFS_AFTER_CURSOR                                                              \
    "   (SELECT to_json(shown) FROM (SELECT"                                              \
    "        b.belief, coalesce(b.status, 'open') AS status,"                             \
    "        coalesce(b.games, 0) AS games, coalesce(b.evidence_for, 0) AS evidence_for," \
    "        coalesce(b.evidence_against, 0) AS evidence_against, b.proof_game) shown),"  \
    "   c.id, c.family, c.params "                                                        \
    "FROM claim c LEFT JOIN belief b ON b.claim_id = c.id "                               \
    "WHERE c.lab_id = $1 AND ($2 OR b.claim_id IS NOT NULL) AND ($5 OR claim_is_public(c.id)) "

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
        [BY_ID] = "SELECT c.id," BELIEFS_AFTER_CURSOR
                  "AND ($3::uuid IS NULL OR c.id > $3) ORDER BY c.id LIMIT $4",
        [TELLING] = "SELECT row_number() OVER (" TELLING_ORDER ") AS place," BELIEFS_AFTER_CURSOR
                    "ORDER BY place OFFSET $3 LIMIT $4",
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
    PGresult *rows = scg_db_query(request->db, sql[order],
                                  SCG_ARGS(SCG_INT(lab.id), unplayed ? "t" : "f", page.cursor,
                                           page.fetch, SCG_OWNS_LAB(request)),
                                  error);
    return scg_reply_page(request, &page, "claims", rows, write_belief);
}

const ScgRoute scg_routes_results[] = {
    {.method = "GET",
     .pattern = "/labs/{lab}/leaderboard",
     .access = SCG_ACCESS_LAB_READER,
     .summary = "The ranking of a lab's scholars, or of a tournament's entrants",
     .query = "tournament",
     .handler = get_leaderboard},
    {.method = "GET",
     .pattern = "/labs/{lab}/beliefs",
     .access = SCG_ACCESS_LAB_READER,
     .summary = "A lab's claims, and what the crowd believes of them",
     .query = "unplayed order " SCG_PAGE_QUERY,
     .handler = list_beliefs},
    {0},
};
