#include "belief/feats.h"

bool scg_feats_record(ScgDb *db, gint64 lab_id, gint64 after, gint64 upto, GError **error)
{
    /* First means by time and then by id: a submission dates from its receipt, and a rejudged game
     * from when it was played. Most steps bring no first, so each kind on a claim is looked up
     * once. */
    static const char sql[] =
        "WITH win AS MATERIALIZED ("
        "    SELECT id, played_at, claim_id, winner_id, distance, evidence, proof,"
        "           held_verdict(status_before::text) <> evidence AS dissents,"
        "           CASE WHEN winner = 'falsifier' THEN 'refutation'"
        "                WHEN response = 'strengthen' THEN 'strengthening'"
        "                WHEN evidence AND (proposer = winner OR loser_id IS NULL) THEN 'proposal'"
        "                ELSE 'support' END::feat_kind AS kind"
        "    FROM any_judged_game WHERE epoch = (SELECT epoch FROM lab WHERE id = $1)"
        "      AND lab_id = $1 AND id > $2 AND id <= $3 AND ended NOT IN ('forfeit', 'void')),"
        "dissented AS ("
        "    INSERT INTO dissent AS d"
        "    SELECT claim_id, winner_id, evidence, $1, count(*) FROM win WHERE dissents"
        "    GROUP BY 1, 2, 3"
        "    ON CONFLICT (claim_id, scholar_id, verdict) DO UPDATE SET wins = d.wins + "
        "excluded.wins),"
        "earliest AS (SELECT DISTINCT ON (claim_id, kind, proof) * FROM win"
        "             ORDER BY claim_id, kind, proof, played_at, id) "
        "INSERT INTO feat "
        "SELECT DISTINCT ON (claim_id, also.kind) claim_id, also.kind, $1, winner_id,"
        "       id, played_at, CASE also.kind WHEN 'strengthening' THEN distance END "
        "FROM earliest e, LATERAL (VALUES (kind, true), ('support', kind <> 'refutation'),"
        "                                 ('proof', kind <> 'refutation' AND proof)) also (kind, "
        "fits) "
        "WHERE fits AND played_at < coalesce((SELECT played_at FROM feat"
        "    WHERE (claim_id, kind) = (e.claim_id, also.kind)), 'infinity') "
        "ORDER BY claim_id, also.kind, played_at, id "
        "ON CONFLICT (claim_id, kind) DO UPDATE "
        "SET scholar_id = excluded.scholar_id, game_id = excluded.game_id,"
        "    played_at = excluded.played_at, distance = excluded.distance";
    return scg_db_run(db, sql, SCG_ARGS(SCG_INT(lab_id), SCG_INT(after), SCG_INT(upto)), error);
}
