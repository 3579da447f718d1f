#include "tournament/claims/pick.h"

/* A claim is thin with fewer than three games that had an unforced loser. Two who have both played
 * a claim, and do not contradict each other, would only repeat themselves. The thousand claims most
 * in doubt are looked at. */
static const char PICK[] = BOARDS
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

const ScgClaimSource scg_claims_clean = {
    .name = "clean",
    .title = "In need of another look",
    .summary = "Disputed and thinly played claims.",
    .takes_params = true,
    .whole = true,
    .pick_sql = PICK,
    .waits_for_beliefs = true,
};
