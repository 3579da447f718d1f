/* The owner's cheating report. It gives reasons to look at games, and proves nothing. */
#include "gateway/http/router.h"
#include "gateway/labs/labs.h"
#include "rating/suspicion.h"

/* The newest 100,000 of the lab $1, so that the report's cost does not grow with the lab. */
#define RECENT_GAMES                                         \
    "lab_id = $1 AND NOT settling AND id > coalesce(("       \
    "SELECT id FROM game WHERE lab_id = $1 AND NOT settling" \
    " ORDER BY id DESC OFFSET 100000 LIMIT 1), 0)"

/* A scholar who lost unforced on the wrong side of a claim, having won on the right side and never
 * lost there, had no cause to change sides. */
static const char TURNCOATS_SQL[] =
    "WITH stand AS ("
    "    SELECT claim_id, scholar_id, verdict, min(id) FILTER (WHERE won) AS first_win,"
    "           max(id) FILTER (WHERE NOT won) AS last_loss"
    "    FROM judged_game,"
    "    LATERAL (VALUES (winner_id, winner = 'verifier', true, evidence IS NOT NULL),"
    "                    (loser_id, winner = 'falsifier', false, payoff IS NOT NULL))"
    "        seat (scholar_id, verdict, won, unforced)"
    "    WHERE " RECENT_GAMES " AND unforced AND ended <> 'forfeit' GROUP BY 1, 2, 3),"
    "turn AS (SELECT scholar_id, max(last_loss) AS game"
    "    FROM stand JOIN belief USING (claim_id) GROUP BY claim_id, scholar_id"
    "    HAVING min(first_win) FILTER (WHERE verdict = held_verdict(status) AND last_loss IS NULL)"
    "           < max(last_loss)) "
    "SELECT json_build_object('scholar', name, 'claims', count(*),"
    "                         'games', (array_agg(game ORDER BY game DESC))[:5]) "
    "FROM turn JOIN scholar ON id = scholar_id GROUP BY name HAVING count(*) >= 3 "
    "ORDER BY count(*) DESC, name";

/* A broken lab voids everyone's games, so a scholar must void three times its share. */
static const char SPOILERS_SQL[] =
    "WITH tally AS ("
    "    SELECT scholar_id, count(*) AS played, array_agg(id) FILTER ("
    "        WHERE ended = 'void' AND moves::json -> -1 ->> 'by' = role) AS voids"
    "    FROM judged_game, LATERAL (VALUES (verifier, 'verifier'), (falsifier, 'falsifier'))"
    "        seat (scholar_id, role)"
    "    WHERE " RECENT_GAMES " GROUP BY 1),"
    "share AS (SELECT *, cardinality(voids) AS own, sum(played) OVER () - played AS others_played,"
    "                 sum(cardinality(voids)) OVER () - cardinality(voids) AS others FROM tally) "
    "SELECT json_build_object('scholar', name, 'void_games', own, 'played', played,"
    "    'games', ARRAY(SELECT unnest(voids) ORDER BY 1 DESC LIMIT 5)) "
    "FROM share JOIN scholar ON id = scholar_id "
    "WHERE own >= 3 AND own * others_played > 3 * others * played ORDER BY own DESC, name";

static json_t *query_list(ScgDb *db, const char *sql, gint64 lab_id, GError **error)
{
    g_autoptr(PGresult) rows = scg_db_query(db, sql, SCG_ARGS(SCG_INT(lab_id)), error);
    if (rows == NULL)
        return NULL;
    json_t *list = json_array();
    for (int row = 0; row < PQntuples(rows); row++)
        json_array_append_new(list, json_loads(scg_db_text(rows, row, 0), 0, NULL));
    return list;
}

static json_t *list_feeders(const PGresult *rows)
{
    g_autofree ScgOpposition *table = g_new(ScgOpposition, PQntuples(rows));
    for (int row = 0; row < PQntuples(rows); row++)
        table[row] = (ScgOpposition){(guint)scg_db_int(rows, row, 2),
                                     (guint)scg_db_int(rows, row, 3), scg_db_int(rows, row, 4),
                                     scg_db_int(rows, row, 5), scg_db_real(rows, row, 6)};
    g_autoptr(GArray) found = scg_find_suspicions(table, (size_t)PQntuples(rows));
    json_t *feeders = json_array();
    for (guint i = 0; i < found->len; i++) {
        const ScgSuspicion *rest = &g_array_index(found, ScgSuspicion, i);
        int row = (int)rest->row;
        json_array_append_new(
            feeders,
            json_pack("{ss ss sI sI sI sI sf}", "scholar", scg_db_text(rows, row, 0), "opponent",
                      scg_db_text(rows, row, 1), "faults", (json_int_t)scg_db_int(rows, row, 4),
                      "encounters", (json_int_t)scg_db_int(rows, row, 5), "other_faults",
                      (json_int_t)rest->faults, "other_encounters", (json_int_t)rest->encounters,
                      "chance", rest->chance));
    }
    return feeders;
}

static json_t *find_feeders(ScgDb *db, gint64 lab_id, GError **error)
{
    /* Forfeits are left out: a scholar who missed one match would stand out against that opponent.
     */
    static const char sql[] =
        "WITH named AS (SELECT id, name, strength, row_number() OVER (ORDER BY name) - 1 AS number"
        "    FROM standing s JOIN scholar ON id = scholar_id WHERE s.lab_id = $1) "
        "SELECT own.name, other.name, own.number, other.number, r.faults - r.forfeits,"
        "       r.encounters - r.forfeits, other.strength "
        "FROM rivalry r JOIN named own ON own.id = r.scholar_id "
        "JOIN named other ON other.id = r.opponent_id WHERE r.lab_id = $1 ORDER BY 3, 4";
    g_autoptr(PGresult) rows = scg_db_query(db, sql, SCG_ARGS(SCG_INT(lab_id)), error);
    return rows != NULL ? list_feeders(rows) : NULL;
}

static bool get_report(ScgRequest *request, GError **error)
{
    ScgStoredLab lab;
    if (!scg_request_lab(request, &lab, error))
        return false;
    g_autoptr(json_t) feeders = find_feeders(request->db, lab.id, error);
    g_autoptr(json_t) turncoats =
        feeders == NULL ? NULL : query_list(request->db, TURNCOATS_SQL, lab.id, error);
    g_autoptr(json_t) spoilers =
        turncoats == NULL ? NULL : query_list(request->db, SPOILERS_SQL, lab.id, error);
    return spoilers != NULL &&
           scg_reply_json(request, 200,
                          json_pack("{sO sO sO}", "feeders", feeders, "turncoats", turncoats,
                                    "spoilers", spoilers));
}

const ScgRoute scg_routes_cheating[] = {
    {.method = "GET",
     .pattern = "/labs/{lab}/cheating",
     .access = SCG_ACCESS_LAB_OWNER,
     .summary = "The scholars whose losses or void games stand out",
     .handler = get_report},
    {0},
};
