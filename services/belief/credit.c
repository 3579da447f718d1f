#include "belief/credit.h"

#include "rating/ranking.h"

#define MERGED                                                          \
    "(s.taken OR excluded.taken, s.posed OR excluded.posed,"            \
    " s.proposed OR excluded.proposed, s.moved OR excluded.moved,"      \
    " s.lost OR excluded.lost, least(s.first_win, excluded.first_win)," \
    " least(s.first_taken_win, excluded.first_taken_win),"              \
    " least(s.first_proof, excluded.first_proof))"

/* Gives the claims on which a stance has changed. A scholar who plays as before changes none. */
static const char ADD_STANCES[] =
    "WITH changed AS ("
    "    INSERT INTO stance AS s SELECT * FROM stances($1, $2, $3)"
    "    ON CONFLICT (claim_id, verdict, scholar_id) DO UPDATE"
    "    SET (taken, posed, proposed, moved, lost, first_win, first_taken_win, first_proof)"
    "        = " MERGED
    "    WHERE (s.taken, s.posed, s.proposed, s.moved, s.lost, s.first_win, s.first_taken_win,"
    "           s.first_proof) IS DISTINCT FROM " MERGED "    RETURNING claim_id) "
    "SELECT ARRAY(SELECT DISTINCT claim_id FROM changed)";

static const char JUDGE_STANCES[] =
    "UPDATE stance s SET (earliest, notable, upset) = (due.earliest, due.notable, due.upset) "
    "FROM (SELECT * FROM judged_stance WHERE claim_id = ANY ($1) AND outdated OFFSET 0) due "
    "WHERE (s.claim_id, s.verdict, s.scholar_id) = (due.claim_id, due.verdict, due.scholar_id)";

/* Keeps the first $4 of each scholar. Most have theirs already, and in earlier matches.
 * Games may come a second time. */
static const char ADD_FIRST_ENCOUNTERS[] =
    "WITH played AS MATERIALIZED (SELECT * FROM encounters_in($1, $2, $3)),"
    "newcomer AS (SELECT scholar_id FROM played p GROUP BY 1 HAVING min(match_id) <= ALL ("
    "    SELECT match_id FROM first_encounter WHERE scholar_id = p.scholar_id"
    "    ORDER BY match_id OFFSET $4 - 1)),"
    "numbered AS ("
    "    SELECT *, row_number() OVER (PARTITION BY scholar_id ORDER BY match_id, game_id) AS n"
    "    FROM (SELECT *, true AS new FROM played"
    "          WHERE (scholar_id IN (TABLE newcomer)) IS TRUE AND NOT EXISTS ("
    "              SELECT FROM first_encounter e WHERE (e.scholar_id, e.match_id, e.game_id)"
    "                  = (played.scholar_id, played.match_id, played.game_id) OFFSET 0) UNION ALL"
    "          SELECT e.*, false FROM newcomer JOIN first_encounter e USING (scholar_id)) known),"
    "displaced AS (DELETE FROM first_encounter WHERE (scholar_id, match_id, game_id) IN ("
    "    SELECT scholar_id, match_id, game_id FROM numbered WHERE n > $4 AND NOT new)) "
    "INSERT INTO first_encounter "
    "SELECT scholar_id, match_id, game_id, lab_id, fault FROM numbered WHERE n <= $4 AND new";

bool scg_credit_record(ScgDb *db, gint64 lab_id, gint64 after, gint64 upto, GError **error)
{
    g_autoptr(PGresult) changed = scg_db_query(
        db, ADD_STANCES, SCG_ARGS(SCG_INT(lab_id), SCG_INT(after), SCG_INT(upto)), error);
    return changed != NULL &&
           scg_db_run(db, JUDGE_STANCES, SCG_ARGS(scg_db_text(changed, 0, 0)), error) &&
           scg_db_run(db, ADD_FIRST_ENCOUNTERS,
                      SCG_ARGS(SCG_INT(lab_id), SCG_INT(after), SCG_INT(upto),
                               SCG_INT(SCG_ESTABLISHED_ENCOUNTERS)),
                      error);
}
