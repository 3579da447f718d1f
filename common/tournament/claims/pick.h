/* pick.h - what the statements that pick claims for each pair have in common.
 *
 * One is given $1 the tournament, $2 the most claims for a board, $3 the family or null, and $4,
 * $5, $6 the boards with their two scholars. It defines `chosen` (board, claim_id, a, b, turn), and
 * gives rows of a board, a family and parameters. A pair gets a claim once in a tournament. */
#pragma once
#include "tournament/format.h"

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
