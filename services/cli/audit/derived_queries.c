/* derived_queries.c - the derived tables, worked out again from whole labs. The rules of belief are
 * stated here a second time on purpose: the services' running sums are what is being checked. */
#include "cli/audit/audit.h"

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

/* Evidence is retired by the present positions, so a claim that has a game or a revision past the
 * cursor is left out. A contested belief rests on the strengths of its last sweep, so its figure
 * is compared only once that has caught up. */
static const char BELIEFS[] =
    "WITH cursor AS ("
    "    SELECT c.*, sweep_all AND sweep_after IS NOT NULL AS changing_rule,"
    "           (settled_game, c.epoch) = (s.last_game, s.epoch) AS settled"
    "    FROM " BELIEF_CURSORS " c JOIN strength_cursor s USING (lab_id)),"
    "moving AS ("
    "    SELECT claim_id FROM game g JOIN cursor c USING (lab_id) WHERE g.id > last_game UNION"
    "    SELECT claim_id FROM revision r JOIN cursor c USING (lab_id) WHERE r.id > last_revision),"
    "piece AS ("
    "    SELECT g.lab_id, g.claim_id, g.id, g.proof, g.winner = 'verifier' AS verdict,"
    "           g.evidence IS NOT NULL AND h.position = g.winner AND h.since_game <= g.id AS counts,"
    "           greatest(coalesce(l.strength, 0.5), 0.01) * CASE rule WHEN 'paper' THEN 1"
    "               ELSE greatest(coalesce(w.strength, 0.5), 0.01) ^ 2"
    "                    * CASE WHEN forced IS NULL THEN 1 ELSE 0.1::float8 END END AS weight"
    "    FROM any_judged_game g JOIN cursor c USING (lab_id, epoch)"
    "    LEFT JOIN held h ON (h.claim_id, h.scholar_id, h.epoch) = (g.claim_id, winner_id, g.epoch)"
    "    LEFT JOIN standing w ON w.scholar_id = winner_id"
    "    LEFT JOIN standing l ON l.scholar_id = loser_id"
    "    WHERE g.claim_id IS NOT NULL),"
    "weighed AS ("
    "    SELECT lab_id, claim_id, count(*) AS games,"
    "           count(*) FILTER (WHERE counts AND verdict) AS evidence_for,"
    "           count(*) FILTER (WHERE counts AND NOT verdict) AS evidence_against,"
    "           coalesce(sum(weight) FILTER (WHERE counts AND verdict), 0)"
    "               / sum(weight) FILTER (WHERE counts) AS belief,"
    "           max(id) FILTER (WHERE proof) = coalesce(max(id) FILTER (WHERE proof AND verdict), 0)"
    "               AS proved,"
    "           min(id) FILTER (WHERE proof AND verdict) AS proof_for,"
    "           min(id) FILTER (WHERE proof AND NOT verdict) AS proof_against"
    "    FROM piece GROUP BY 1, 2) "
    "SELECT lab_id, format('claim %s has (belief, status, games, for, against, proof) = %s, "
    "but the games give %s'," CLAIM("claim_id") ","
    "    (b.belief, b.status, b.games, b.evidence_for, b.evidence_against, b.proof_game),"
    "    (w.belief, due.status, w.games, w.evidence_for, w.evidence_against, due.proof_game)) "
    "FROM belief b FULL JOIN weighed w USING (lab_id, claim_id) JOIN cursor USING (lab_id),"
    "LATERAL (SELECT NOT b.contested OR settled AND NOT changing_rule AS comparable) figure,"
    "LATERAL (SELECT CASE WHEN proved THEN proof_for ELSE proof_against END AS proof_game,"
    "    CASE WHEN proved THEN 'proved-true' WHEN NOT proved THEN 'proved-false'"
    "         WHEN changing_rule THEN b.status::text"
    "         WHEN b.belief IS NULL OR rule = 'proofs' THEN 'open'"
    "         WHEN b.belief >= 0.9 - 1e-12 THEN 'believed-true'"
    "         WHEN 1 - b.belief >= 0.9 - 1e-12 THEN 'believed-false'"
    "         ELSE 'disputed' END AS status) due "
    "WHERE NOT EXISTS (SELECT FROM moving WHERE moving.claim_id = coalesce(b.claim_id, w.claim_id))"
    "  AND ((b.status::text, b.games, b.evidence_for, b.evidence_against, b.proof_game,"
    "        b.belief IS NULL) IS DISTINCT FROM"
    "       (due.status, w.games, w.evidence_for, w.evidence_against, due.proof_game,"
    "        w.belief IS NULL)"
    "       OR comparable AND NOT abs(b.belief - w.belief) <= 1e-6)";

#define COUNTED_WINS \
    "any_judged_game g JOIN " BELIEF_CURSORS " c USING (lab_id, epoch) " \
    "WHERE g.id <= c.last_game AND ended NOT IN ('forfeit', 'void')"

static const char FEATS[] =
    "WITH earliest AS ("
    "    SELECT lab_id, claim_id, winner = 'verifier' AS supports, proof,"
    "           response IS NOT DISTINCT FROM 'strengthen' AS strengthens,"
    "           (evidence AND (proposer = winner OR loser_id IS NULL)) IS TRUE AS proposes,"
    "           min(ARRAY[(date_part('epoch', played_at) * 1e6)::bigint, id]) AS first"
    "    FROM " COUNTED_WINS " GROUP BY 1, 2, 3, 4, 5, 6),"
    "due AS ("
    "    SELECT lab_id, claim_id, kind::feat_kind, (min(first))[2] AS game_id"
    "    FROM earliest, LATERAL (VALUES"
    "        ('refutation', NOT supports), ('support', supports), ('proof', supports AND proof),"
    "        ('strengthening', supports AND strengthens),"
    "        ('proposal', supports AND proposes AND NOT strengthens)) feat (kind, fits)"
    "    WHERE fits GROUP BY 1, 2, 3) "
    "SELECT lab_id, format('the first %s of claim %s is credited as (game, scholar) = %s, "
    "but the games give %s', kind," CLAIM("claim_id") ","
    "    (f.game_id, " NAME("f.scholar_id") "), (d.game_id, " NAME("winner_id") ")) "
    "FROM (SELECT f.* FROM feat f JOIN " BELIEF_CURSORS " c USING (lab_id)) f "
    "FULL JOIN (SELECT due.*, winner_id, played_at FROM due JOIN any_judged_game g"
    "           ON g.id = game_id) d USING (lab_id, claim_id, kind) "
    "WHERE (f.game_id, f.scholar_id, f.played_at)"
    "      IS DISTINCT FROM (d.game_id, d.winner_id, d.played_at)";

static const char DISSENT[] =
    "SELECT lab_id, format('%s has %s wins against the status of claim %s, but the games give %s',"
    NAME("scholar_id") ", coalesce(d.wins, 0)," CLAIM("claim_id") ", coalesce(w.wins, 0)) "
    "FROM (SELECT d.* FROM dissent d JOIN " BELIEF_CURSORS " c USING (lab_id)) d FULL JOIN ("
    "    SELECT lab_id, claim_id, winner_id AS scholar_id, evidence AS verdict, count(*) AS wins"
    "    FROM " COUNTED_WINS " AND held_verdict(status_before::text) <> evidence"
    "    GROUP BY 1, 2, 3, 4) w USING (lab_id, claim_id, scholar_id, verdict) "
    "WHERE d.wins IS DISTINCT FROM w.wins";

static const char PAIRS[] =
    "SELECT metalab_id, format('the pair of claim %s under %s is %s, but the beliefs make it %s',"
    CLAIM("source_id") ", reduction, p.status, pair_status(t, source_id, target_id)) "
    "FROM pair p JOIN translation t USING (metalab_id, reduction) "
    "WHERE (metalab_id, reduction) NOT IN ("
    "    SELECT metalab_id, reduction FROM lagging_translation UNION ALL"
    "    SELECT metalab_id, reduction FROM outdated_translation)"
    "  AND p.status <> pair_status(t, source_id, target_id)";
/* clang-format on */

const ScgAuditQuery scg_audit_derived_queries[] = {
    {"cursor", CURSORS},
    {"rivalry", RIVALRIES},
    {"rivalry", TOURNAMENT_RIVALRIES},
    {"belief", BELIEFS},
    {"feat", FEATS},
    {"feat", DISSENT},
    {"pair", PAIRS},
    {0},
};
