#include "matcher/selection.h"

#include "store/columns.h"

/* Both statements choose the rows (board, claim_id, a, b, turn), given $1 the tournament, $2 the
 * most for a board, $3 the family or null, and $4, $5, $6 the boards with their scholars. A pair
 * gets a claim once in a tournament. */
#define BOARDS                                                                             \
    "WITH t AS (SELECT lab_id, seed FROM tournament WHERE id = $1),"                       \
    "board AS (SELECT board, least(x, y) AS a, greatest(x, y) AS b"                        \
    "          FROM unnest($4::int[], $5::int[], $6::int[]) drawn (board, x, y)),"         \
    "holding AS NOT MATERIALIZED ("                                                        \
    "    SELECT h.* FROM current_held h JOIN entrant e USING (scholar_id, avatar_version)" \
    "    WHERE e.tournament_id = $1),"
#define UNTRIED                                                                           \
    " NOT EXISTS (SELECT FROM tried WHERE (tournament_id, tried.claim_id, first, second)" \
    "                                   = ($1, c.claim_id, a, b)) "
#define NOTE_AND_LIST                                                             \
    ", noted AS (INSERT INTO tried SELECT $1, claim_id, a, b FROM chosen) "       \
    "SELECT board, family, params FROM chosen JOIN claim ON claim.id = claim_id " \
    "ORDER BY board, turn"

static const char BATTLESHIP[] =
    BOARDS "chosen AS (SELECT * FROM ("
           "    SELECT board, c.claim_id, a, b, row_number() OVER (PARTITION BY board"
           "        ORDER BY c.position = other.position, md5(t.seed || c.claim_id)) AS turn"
           "    FROM t, board JOIN holding c ON c.scholar_id = a"
           "    JOIN holding other ON (other.claim_id, other.scholar_id) = (c.claim_id, b)"
           "    JOIN claim ON claim.id = c.claim_id AND family = coalesce($3, family)"
           "    WHERE" UNTRIED ") shared WHERE turn <= $2)" NOTE_AND_LIST;

/* A claim is thin with fewer than three games that had an unforced loser. Two who have both played
 * a claim, and do not contradict each other, would only repeat themselves. The thousand claims most
 * in doubt are looked at. */
static const char CLEAN[] = BOARDS
    "doubted AS MATERIALIZED ("
    "    SELECT claim_id, need, sides.*, ARRAY("
    "        SELECT DISTINCT unnest(ARRAY[verifier, falsifier]) FROM judged_game g"
    "        WHERE g.claim_id = worst.claim_id AND g.ended NOT IN ('forfeit', 'void')"
    "          AND NOT g.settling"
    "        EXCEPT SELECT scholar_id FROM current_held h JOIN entrant e USING (scholar_id)"
    "        WHERE h.claim_id = worst.claim_id AND e.tournament_id = $1"
    "          AND e.avatar_version <> h.avatar_version) AS players"
    "    FROM (SELECT claim_id, CASE"
    "              WHEN status = 'disputed' THEN 1 WHEN status LIKE 'proved-%' THEN 2"
    "              WHEN NOT EXISTS (SELECT FROM judged_game g WHERE g.claim_id = belief.claim_id"
    "                  AND fault AND ended <> 'forfeit' OFFSET 2) THEN 3"
    "              WHEN contested THEN 4 ELSE 5 END AS need"
    "          FROM t JOIN belief USING (lab_id)"
    "          JOIN claim ON claim.id = claim_id AND family = coalesce($3, family)"
    "          WHERE CASE status WHEN 'proved-true' THEN evidence_against > 0"
    "                            WHEN 'proved-false' THEN evidence_for > 0 ELSE true END"
    "          ORDER BY need, md5(t.seed || claim_id) LIMIT 1000) worst,"
    "    LATERAL (SELECT array_agg(scholar_id) FILTER (WHERE position = 'verifier') AS pro,"
    "                    array_agg(scholar_id) FILTER (WHERE position = 'falsifier') AS con,"
    "                    coalesce(max(round(strength::numeric, 6)), -1) AS best"
    "             FROM current_held h LEFT JOIN standing USING (scholar_id)"
    "             WHERE h.claim_id = worst.claim_id) sides),"
    "chosen AS (SELECT board, picked.claim_id, a, b, turn FROM t, board,"
    "    coalesce((SELECT round(strength::numeric, 6) FROM standing WHERE scholar_id = a), 0.5) sa,"
    "    coalesce((SELECT round(strength::numeric, 6) FROM standing WHERE scholar_id = b), 0.5) sb,"
    "    LATERAL (SELECT c.claim_id,"
    "                 row_number() OVER (ORDER BY need, md5(t.seed || c.claim_id)) AS turn"
    "             FROM doubted c"
    "             WHERE ((ARRAY[a, b] && pro AND ARRAY[a, b] && con)"
    "                    OR (NOT players @> ARRAY[a] AND (need < 5 OR sa > best))"
    "                    OR (NOT players @> ARRAY[b] AND (need < 5 OR sb > best)))"
    "               AND" UNTRIED "ORDER BY turn LIMIT $2) picked)" NOTE_AND_LIST;

static PGresult *choose(const ScgDraw *draw, GError **error)
{
    const ScgSchedule *plan = draw->tournament->plan;
    g_auto(ScgColumns) boards = scg_columns_new(3);
    for (guint board = 0; board < draw->pairs->len; board++) {
        ScgPair pair = g_array_index(draw->pairs, ScgPair, board);
        if (pair.second == SCG_BYE)
            continue;
        scg_array_add_int(boards.at[0], board);
        scg_array_add_int(boards.at[1], draw->field->members[pair.first].scholar_id);
        scg_array_add_int(boards.at[2], draw->field->members[pair.second].scholar_id);
    }
    return scg_db_query(draw->db, plan->claims == SCG_CLAIMS_CLEAN ? CLEAN : BATTLESHIP,
                        SCG_ARGS(SCG_INT(draw->tournament->id), SCG_INT(plan->encounters),
                                 plan->only_family, scg_array_text(boards.at[0]),
                                 scg_array_text(boards.at[1]), scg_array_text(boards.at[2])),
                        error);
}

static void fill_up(const ScgDraw *draw, guint board, json_t *topics)
{
    const ScgSchedule *plan = draw->tournament->plan;
    /* Proposals come in twos, or one scholar would have more of them. */
    if (plan->proposed && json_array_size(topics) % 2 != 0)
        json_array_append(topics, json_array_get(topics, 0));
    for (guint i = (guint)json_array_size(topics); i < plan->encounters; i++) {
        const ScgTopic *dealt =
            scg_schedule_topic(plan, draw->tournament->entrant_count, draw->round, board, i);
        json_array_append_new(topics, scg_topic_json(dealt->family, dealt->given, dealt->proposed));
    }
}

bool scg_select_claims(ScgDraw *draw, GError **error)
{
    g_autoptr(PGresult) rows = choose(draw, error);
    if (rows == NULL)
        return false;
    draw->topics = json_array();
    int row = 0;
    for (guint board = 0; board < draw->pairs->len; board++) {
        json_t *topics = json_array();
        for (; row < PQntuples(rows) && scg_db_int(rows, row, 0) == board; row++)
            json_array_append_new(topics, scg_topic_json(scg_db_text(rows, row, 1),
                                                         scg_db_text(rows, row, 2), false));
        if (json_array_size(topics) > 0)
            fill_up(draw, board, topics);
        json_array_append_new(draw->topics, topics);
    }
    return true;
}
