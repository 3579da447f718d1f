/* play_queries.c - whether the stored games are the ones that were played: all of them, once each.
 * The matcher stores a game and every count of it in one transaction, so these always hold. */
#include "cli/tools/audit/audit.h"

static const char LAB_COUNTS[] =
    "SELECT lab_id, format('%s games were stored, the last being %s, but there are %s, up to %s',"
    "    coalesce(h.games, 0), coalesce(h.last_game, 0), coalesce(g.games, 0), coalesce(g.last, 0))"
    "FROM lab_head h FULL JOIN ("
    "    SELECT lab_id, count(*) AS games, max(id) AS last FROM game GROUP BY 1) g USING (lab_id) "
    "WHERE (coalesce(h.games, 0), coalesce(h.last_game, 0))"
    "   <> (coalesce(g.games, 0), coalesce(g.last, 0))";

static const char TOURNAMENT_COUNTS[] =
    "SELECT lab_id, format('tournament %s counts %s %s, but there are %s', id, said, what, found) "
    "FROM tournament t LEFT JOIN ("
    "    SELECT tournament_id AS id, count(*) AS games,"
    "           count(*) FILTER (WHERE ended = 'void') AS voids"
    "    FROM game WHERE replaces IS NULL GROUP BY 1) g USING (id) LEFT JOIN ("
    "    SELECT tournament_id AS id, count(*) FILTER (WHERE state = 'finished') AS finished,"
    "           count(*) FILTER (WHERE state IN ('queued', 'parked')) AS waiting"
    "    FROM match GROUP BY 1) m USING (id),"
    "LATERAL (VALUES ('games', t.games, coalesce(g.games, 0)),"
    "                ('void games', t.void_games, coalesce(voids, 0)),"
    "                ('finished matches', t.matches_played, coalesce(finished, 0)),"
    "                ('unfinished matches', t.unfinished, coalesce(waiting, 0)))"
    "    counted (what, said, found) "
    "WHERE said <> found";

/* An encounter is one unforced game, one binary game, or two test games with a player forced in
 * each. A forfeit or a void may end it before that is decided. */
static const char MATCHES[] =
    "WITH encounter AS ("
    "    SELECT match_id, encounter, min(lab_id) AS lab_id,"
    "           min(least(verifier, falsifier)) AS low, max(greatest(verifier, falsifier)) AS high,"
    "           bool_and(verifier <> falsifier OR settling)"
    "           AND count(verifier + falsifier) = count(*)"
    "           AND min(verifier + falsifier) = max(verifier + falsifier) AS same_players,"
    "           min(tournament_id) AS tournament_id, min(round) AS round,"
    "           CASE count(*) WHEN 1 THEN count(forced) = 0 OR count(proponent_payoff) = 1"
    "                WHEN 2 THEN count(forced) = 2 AND min(forced) = max(forced)"
    "                        AND min(verifier) <> max(verifier)"
    "                ELSE false END AS whole"
    "    FROM game WHERE match_id IS NOT NULL AND replaces IS NULL GROUP BY 1, 2),"
    "played AS ("
    "    SELECT match_id AS id, min(lab_id) AS lab_id, min(tournament_id) AS tournament_id,"
    "           min(round) AS round, min(low) AS low, max(high) AS high,"
    "           bool_and(same_players) AND min(low + high) = max(low + high) AS same_players,"
    "           min(encounter) FILTER (WHERE NOT whole) AS broken,"
    "           count(*) = max(encounter) AS complete"
    "    FROM encounter GROUP BY 1) "
    "SELECT coalesce(p.lab_id, (SELECT lab_id FROM tournament WHERE id = m.tournament_id)),"
    "       format('match %s %s', id, fault) "
    "FROM match m FULL JOIN played p USING (id), LATERAL (SELECT CASE"
    "    WHEN p.lab_id IS NULL THEN"
    "        CASE WHEN m.state = 'finished' AND NOT poll THEN 'is finished, with no games' END"
    "    WHEN m.state IS NULL THEN 'is missing, but has games'"
    "    WHEN m.state <> 'finished' THEN 'is ' || m.state || ', but has games'"
    "    WHEN NOT same_players OR (low, high) <> (least(first, second), greatest(first, second))"
    "        THEN 'has a game between other scholars'"
    "    WHEN (p.tournament_id, p.round) IS DISTINCT FROM (m.tournament_id, m.round)"
    "        THEN 'has a game of another tournament or round'"
    "    WHEN broken IS NOT NULL THEN 'has a game too many or too few in encounter ' || broken"
    "    WHEN NOT complete THEN 'lacks an encounter' END AS fault) found "
    "WHERE fault IS NOT NULL";

static const char PARKED_MATCHES[] =
    "SELECT lab_id, format('match %s has waited for an answer, and its state is missing', m.id) "
    "FROM match m JOIN tournament t ON t.id = m.tournament_id "
    "WHERE m.state IN ('queued', 'parked') AND step > 0"
    "  AND NOT EXISTS (SELECT FROM parked_match WHERE match_id = m.id)";

static const char SUBMISSIONS[] =
    "SELECT lab_id, format(CASE WHEN g.id IS NULL THEN 'the submitted game %s is missing'"
    "    ELSE 'game %s is of no match and no submission' END, coalesce(g.id, game_id)) "
    "FROM (SELECT id, lab_id FROM game WHERE match_id IS NULL AND replaces IS NULL) g "
    "FULL JOIN submission s ON s.game_id = g.id WHERE g.id IS NULL OR s.key IS NULL";

static const char REJUDGINGS[] =
    "SELECT g.lab_id, format('game %s is not game %s judged again', g.id, g.replaces) "
    "FROM game g LEFT JOIN game old ON old.id = g.replaces "
    "WHERE g.replaces IS NOT NULL AND (g.epoch <= old.epoch"
    "   OR (g.match_id, g.encounter, g.verifier, g.falsifier, g.forced, g.claim_id, g.moves,"
    "       g.settling)"
    "      IS DISTINCT FROM (old.match_id, old.encounter, old.verifier, old.falsifier, old.forced,"
    "                        old.claim_id, old.moves, old.settling))";

/* Pairing reads these sums. Where latecomers joined, it began them late, and keeps only counts. */
static const char MEETINGS[] =
    "WITH met AS (SELECT tournament_id, least(first, second) AS low,"
    "    greatest(first, second) AS high,"
    "               count(*) AS matches FROM match WHERE state = 'finished' GROUP BY 1, 2, 3) "
    "SELECT t.lab_id, format('in tournament %s, the sums of entrants %s and %s are not those of "
    "their games', t.id, m.first, m.second) "
    "FROM meeting m JOIN tournament t ON t.id = m.tournament_id "
    "JOIN entrant a ON (a.tournament_id, a.place) = (t.id, m.first) "
    "JOIN entrant b ON (b.tournament_id, b.place) = (t.id, m.second) "
    "LEFT JOIN met ON (met.tournament_id, low, high)"
    "    = (t.id, least(a.scholar_id, b.scholar_id), greatest(a.scholar_id, b.scholar_id)) "
    "LEFT JOIN played_meeting p ON (p.tournament_id, p.first, p.second) = (t.id, m.first, "
    "m.second) "
    "WHERE m.matches IS DISTINCT FROM met.matches OR NOT t.latecomers AND ("
    "    (m.first_encounters, m.second_encounters, m.first_faults, m.second_faults)"
    "    <> (coalesce(p.first_encounters, 0), coalesce(p.second_encounters, 0),"
    "        coalesce(p.first_faults, 0), coalesce(p.second_faults, 0))"
    "    OR abs(m.first_payoff - coalesce(p.first_payoff, 0))"
    "       + abs(m.second_payoff - coalesce(p.second_payoff, 0)) > 1e-6)";

const ScgAuditQuery scg_audit_play_queries[] = {
    {"count", LAB_COUNTS}, {"count", TOURNAMENT_COUNTS},
    {"match", MATCHES},    {"match", PARKED_MATCHES},
    {"game", SUBMISSIONS}, {"game", REJUDGINGS},
    {"meeting", MEETINGS}, {0},
};
