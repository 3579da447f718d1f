#include "tournament/claims/pick.h"

/* Playing a claim that only a hidden tournament has played would publish it. */
static const char PICK[] =
    BOARDS "chosen AS (SELECT * FROM ("
           "    SELECT board, c.claim_id, a, b, row_number() OVER (PARTITION BY board"
           "        ORDER BY c.position = other.position, md5(t.seed || c.claim_id)) AS turn"
           "    FROM t, board JOIN holding c ON c.scholar_id = a"
           "    JOIN holding other ON (other.claim_id, other.scholar_id) = (c.claim_id, b)"
           "    JOIN claim ON claim.id = c.claim_id AND family = coalesce($3, family)"
           "    WHERE (NOT EXISTS (SELECT FROM game WHERE claim_id = claim.id"
           "                       AND tournament_id IN (SELECT unnest(withheld_tournaments())))"
           "           OR claim_is_public(claim.id)) AND" UNTRIED
           ") shared WHERE turn <= $2)" NOTE_AND_LIST;

const ScgClaimSource scg_claims_battleship = {
    .name = "battleship",
    .title = "Held positions",
    .summary = "Claims on which both hold a position, opposite ones first.",
    .takes_params = true,
    .whole = true,
    .pick_sql = PICK,
};
