/* derived_queries.c - the derived tables, worked out again from whole labs. The rules of belief are
 * stated here a second time on purpose: the services' running sums are what is being checked. */
#include "cli/tools/audit/audit.h"
#include "cli/tools/audit/credit_queries.h"

/* A cursor of an earlier epoch is about to start over. */
#define CURSOR_OF(table) \
    "(SELECT c.* FROM " table " c JOIN lab ON (lab.id, lab.epoch) = (c.lab_id, c.epoch))"
#define STRENGTH_CURSORS CURSOR_OF("strength_cursor")
#define BELIEF_CURSORS CURSOR_OF("belief_cursor")
#define CLAIM(column) "replace(" column "::text, '-', '')"
#define NAME(column) "(SELECT name FROM scholar WHERE id = " column ")"

/* clang-format off */
static const char CURSORS[] =
    "SELECT lab_id, format('the %s service has counted up to game %s, which is not there yet',"
    "                      service, c.last_game) "
    "FROM (SELECT lab_id, 'strength' AS service, last_game FROM strength_cursor UNION ALL"
    "      SELECT lab_id, 'belief', last_game FROM belief_cursor) c "
    "LEFT JOIN lab_head h USING (lab_id) WHERE c.last_game > coalesce(h.last_game, 0)";

static const char RIVALRIES[] =
    "SELECT lab_id, format('%s against %s has (payoff, encounters, faults, forfeits) = %s, "
    "but the games give %s'," NAME("scholar_id") "," NAME("opponent_id") ","
    "    (s.payoff, s.encounters, s.faults, s.forfeits),"
    "    (g.payoff, g.encounters, g.faults, g.forfeits)) "
    "FROM (SELECT r.* FROM rivalry r JOIN " STRENGTH_CURSORS " c USING (lab_id)) s "
    "FULL JOIN (SELECT lab_id, r.* FROM " STRENGTH_CURSORS " c,"
    "           LATERAL (SELECT * FROM rivalries(lab_id, NULL, 0, last_game) OFFSET 0) r) g"
    "    USING (lab_id, scholar_id, opponent_id) "
    "WHERE (s.encounters, s.faults, s.forfeits)"
    "      IS DISTINCT FROM (g.encounters, g.faults, g.forfeits)"
    "   OR NOT abs(s.payoff - g.payoff) <= 1e-9 * (1 + g.payoff)";

static const char TOURNAMENT_RIVALRIES[] =
    "SELECT lab_id, format('in tournament %s, %s against %s has (payoff, encounters, faults, "
    "forfeits) = %s, but the games give %s', t.id," NAME("scholar_id") "," NAME("opponent_id") ","
    "    stored, due) "
    "FROM tournament_cursor JOIN tournament t ON t.id = tournament_id, LATERAL ("
    "    SELECT scholar_id, opponent_id, (s.payoff, s.encounters, s.faults, s.forfeits) AS stored,"
    "           (g.payoff, g.encounters, g.faults, g.forfeits) AS due"
    "    FROM tournament_rivalries(t.id) s"
    "    FULL JOIN rivalries(lab_id, t.id, after_game, t.last_game) g"
    "        USING (scholar_id, opponent_id)"
    "    WHERE (s.encounters, s.faults, s.forfeits)"
    "          IS DISTINCT FROM (g.encounters, g.faults, g.forfeits)"
    "       OR NOT abs(s.payoff - g.payoff) <= 1e-9 * (1 + g.payoff) OFFSET 0) differing";

/* Evidence is retired by the present positions, so a claim that has a game, revision or verdict
 * past the cursor is left out. What rests on strengths is compared only once the sweep has caught
 * up with them. */
static const char BELIEFS[] =
    "WITH cursor AS ("
    "    SELECT c.*, sweep_all AND sweep_after IS NOT NULL AS changing_rule,"
    "           unweighed_tournaments(c.lab_id) AS unweighed,"
    "           sweep_after IS NULL AND settled_game = coalesce(s.last_game, 0)"
    "               AND c.epoch = coalesce(s.epoch, c.epoch)"
    "               AND c.revealed = coalesce(s.revealed, '{}') AS swept,"
    "           (SELECT greatest(max(strength), 0.01) FROM standing WHERE lab_id = c.lab_id)"
    "               AS highest"
    "    FROM " BELIEF_CURSORS " c LEFT JOIN strength_cursor s USING (lab_id)),"
    "moving AS ("
    "    SELECT claim_id FROM game g JOIN cursor c USING (lab_id) "
    "    WHERE g.id > last_game OR tournament_id = ANY (unweighed)"
    "        AND tournament_id <> ALL ((SELECT withheld_tournaments())::int[]) UNION"
    "    SELECT claim_id FROM verdict JOIN cursor USING (lab_id) WHERE change > last_verdict UNION"
    "    SELECT claim_id FROM revision r JOIN cursor c USING (lab_id) WHERE r.id > last_revision),"
    "beaten AS ("
    "    SELECT DISTINCT claim_id, loser_id AS winner_id, winner <> 'verifier' AS verdict,"
    "           true AS lost"
    "    FROM any_judged_game JOIN cursor USING (lab_id, epoch)"
    "    WHERE NOT settling AND ended NOT IN ('forfeit', 'void')"
    "      AND coalesce(tournament_id, 0) <> ALL (unweighed)),"
    "piece AS ("
    "    SELECT g.lab_id, g.claim_id, g.id, g.proof, g.winner = 'verifier' AS verdict, winner_id,"
    "           g.evidence IS NOT NULL AND h.position = g.winner AND h.since_game <= g.id AS counts,"
    "           w.strength IS NOT NULL AND greatest(w.strength, 0.01) >= highest - (0.1 + 1e-9)"
    "               AS strong,"
    "           greatest(coalesce(l.strength, 0.5), 0.01) * CASE rule WHEN 'paper' THEN 1"
    "               ELSE greatest(coalesce(w.strength, 0.5), 0.01) ^ 2"
    "                    * CASE WHEN forced IS NULL THEN 1 ELSE 0.1::float8 END END AS weight"
    "    FROM any_judged_game g JOIN cursor c USING (lab_id, epoch)"
    "    LEFT JOIN held h ON (h.claim_id, h.scholar_id, h.epoch) = (g.claim_id, winner_id, g.epoch)"
    "    LEFT JOIN standing w ON w.scholar_id = winner_id"
    "    LEFT JOIN standing l ON l.scholar_id = loser_id"
    "    WHERE g.claim_id IS NOT NULL AND coalesce(tournament_id, 0) <> ALL (unweighed)),"
    "weighed AS ("
    "    SELECT lab_id, claim_id, count(*) AS games,"
    "           count(*) FILTER (WHERE counts AND verdict) AS evidence_for,"
    "           count(*) FILTER (WHERE counts AND NOT verdict) AS evidence_against,"
    "           coalesce(sum(weight) FILTER (WHERE counts AND verdict), 0)"
    "               / sum(weight) FILTER (WHERE counts) AS belief,"
    "           array_agg(DISTINCT verdict) FILTER (WHERE counts AND strong AND lost IS NULL)"
    "               AS vouched,"
    "           max(id) FILTER (WHERE proof) = coalesce(max(id) FILTER (WHERE proof AND verdict), 0)"
    "               AS proved,"
    "           min(id) FILTER (WHERE proof AND verdict) AS proof_for,"
    "           min(id) FILTER (WHERE proof AND NOT verdict) AS proof_against"
    "    FROM piece LEFT JOIN beaten USING (claim_id, winner_id, verdict) GROUP BY 1, 2) "
    "SELECT lab_id, format('claim %s has (belief, status, grounds, games, for, against, proof) "
    "= %s, but the games give %s'," CLAIM("claim_id") ","
    "    (b.belief, b.status, b.grounds, b.games, b.evidence_for, b.evidence_against, b.proof_game),"
    "    (w.belief, due.status, due.grounds, w.games, w.evidence_for, w.evidence_against,"
    "     why.proof_game)) "
    "FROM belief b FULL JOIN weighed w USING (lab_id, claim_id) "
    "FULL JOIN current_verdict v USING (lab_id, claim_id) JOIN cursor USING (lab_id) "
    "LEFT JOIN ordered_claim o USING (lab_id, claim_id),"
    "LATERAL (SELECT CASE WHEN proved THEN proof_for ELSE proof_against END AS proof_game,"
    "    coalesce(proved, o.implied, v.truth, b.belief > 0.5) AS truth,"
    "    CASE WHEN coalesce(proved, o.implied) IS NOT NULL THEN 'proof'"
    "         WHEN rule = 'proofs' THEN 'open'"
    "         WHEN v.disputed THEN 'disputed' WHEN NOT v.disputed THEN 'settled'"
    "         WHEN greatest(b.belief, 1 - b.belief) >= 0.9 - 1e-12"
    "              AND vouched = ARRAY[b.belief > 0.5] THEN 'belief'"
    "         WHEN b.contested THEN 'disputed' ELSE 'open' END AS word) why,"
    "LATERAL (SELECT CASE WHEN word IN ('proof', 'settled', 'belief') THEN word END AS grounds,"
    "    CASE WHEN word = 'proof' THEN 'proved-' || why.truth"
    "         WHEN word IN ('settled', 'belief') THEN 'believed-' || why.truth"
    "         ELSE word END AS status) due "
    "WHERE (claim_id IN (SELECT claim_id FROM moving)) IS NOT TRUE"
    "  AND ((b.games, b.evidence_for, b.evidence_against, b.proof_game, b.belief IS NULL)"
    "       IS DISTINCT FROM (coalesce(w.games, 0), coalesce(w.evidence_for, 0),"
    "                         coalesce(w.evidence_against, 0), why.proof_game, w.belief IS NULL)"
    "       OR (swept OR word = 'proof' OR v.truth IS NOT NULL AND NOT changing_rule)"
    "          AND (b.status, b.grounds) IS DISTINCT FROM (due.status, due.grounds)"
    "       OR (swept OR NOT b.contested) AND NOT abs(b.belief - w.belief) <= 1e-6)";

static const char PAIRS[] =
    "SELECT metalab_id, format('the pair of claim %s under %s is %s, but the beliefs make it %s',"
    CLAIM("source_id") ", reduction, p.status, pair_status(t, source_id, target_id)) "
    "FROM pair p JOIN translation t USING (metalab_id, reduction) "
    "WHERE (metalab_id, reduction) NOT IN ("
    "    SELECT metalab_id, reduction FROM lagging_translation UNION ALL"
    "    SELECT metalab_id, reduction FROM outdated_translation)"
    "  AND p.status <> pair_status(t, source_id, target_id)";

static const char FAILED_LIFTS[] =
    "SELECT metalab_id, format('the pair of claim %s under %s has lift_failed = %s, but its lifts "
    "say otherwise'," CLAIM("source_id") ", reduction, lift_failed) "
    "FROM pair p WHERE lift_failed <> EXISTS ("
    "    SELECT FROM lift l JOIN game g ON g.id = game_id"
    "    WHERE pair_id = p.id AND l.status = 'fault' AND g.proof)";
/* clang-format on */

const ScgAuditQuery scg_audit_derived_queries[] = {
    {"cursor", CURSORS}, {"rivalry", RIVALRIES},        {"rivalry", TOURNAMENT_RIVALRIES},
    {"belief", BELIEFS}, {"feat", scg_audit_sides_sql}, {"feat", scg_audit_first_encounters_sql},
    {"pair", PAIRS},     {"pair", FAILED_LIFTS},        {0},
};
