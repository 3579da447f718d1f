/* render.h - the one place that writes CLAIM and GAME.
 *
 * It writes text, not a tree: stored values keep their canonical form, and nothing is parsed. */
#pragma once
#include "store/db.h"

/* Each appends `,"name":VALUE`, with null for NULL. */
void scg_write_string_member(GString *out, const char *name, const char *text);
void scg_write_json_member(GString *out, const char *name, const char *json);

/* The CLAIM whose id, family and params are the three columns from `column` on; or null. */
void scg_write_claim(GString *out, const PGresult *rows, int row, int column);

/* Games for scg_write_game, with their ids in the first column. `choice` is a query on
 * judged_game from the view's name on, and `order` its ORDER BY again. One game can be long, so
 * past 8 MB of moves the rows are left hollow. */
#define SCG_GAMES_SQL(choice, order)                                                             \
    "SELECT g.id, g.tournament_id, g.round, g.match_id, g.encounter, v.name, f.name, g.forced,"  \
    "       g.winner, g.margin, g.ended, g.evidence::text, g.retired::text, g.reason,"           \
    "       CASE WHEN g.bytes_before < 8000000 THEN g.moves END,"                                \
    "       l.name, (SELECT max(version) FROM lab_version"                                       \
    "                WHERE lab_id = l.id AND epoch = g.epoch AND epoch <> l.epoch),"             \
    "       nullif(g.settling, false)::text,"                                                    \
    "       g.replaces, g.proposer, g.response, g.proponent_payoff, g.opponent_payoff, "         \
    "g.distance,"                                                                                \
    "       (SELECT status FROM belief WHERE claim_id = g.proposal_id),"                         \
    "       (SELECT status FROM belief WHERE claim_id = g.claim_id AND g.response IS NOT NULL)," \
    "       c.id, c.family, c.params, p.id, p.family, p.params "                                 \
    "FROM (SELECT *, sum(octet_length(moves)) OVER so_far - octet_length(moves) AS bytes_before" \
    "      FROM (SELECT * FROM " choice ") chosen"                                               \
    "      WINDOW so_far AS (ORDER BY " order " ROWS UNBOUNDED PRECEDING)) g "                   \
    "LEFT JOIN scholar v ON v.id = g.verifier LEFT JOIN scholar f ON f.id = g.falsifier "        \
    "LEFT JOIN claim c ON c.id = g.claim_id LEFT JOIN claim p ON p.id = g.proposal_id "          \
    "JOIN lab l ON l.id = g.lab_id ORDER BY g." order

/* Appends a GAME; false, and nothing, for a hollow row. */
bool scg_write_game(GString *out, const PGresult *rows, int row);
/* Appends stored `moves`, with each "by" turned from a role into that player's name. */
void scg_write_moves(GString *out, const char *moves, const char *verifier, const char *falsifier);
