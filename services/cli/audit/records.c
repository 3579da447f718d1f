/* records.c - tells the history of each lab's records again, and compares it with `ascent`. */
#include "belief/ladder.h"
#include "cli/audit/audit.h"

#include <math.h>

/* The claims that are held true, in the order in which they were first supported; then the stored
 * records that are not among them. */
static const char CLAIMS[] =
    "SELECT replace(claim_id::text, '-', ''), family, params, a.stands, a.distance,"
    "       game_id IS NOT NULL "
    "FROM (SELECT claim_id, family, params, played_at, game_id"
    "      FROM feat f JOIN belief USING (claim_id, lab_id) JOIN claim c ON c.id = claim_id"
    "      WHERE f.lab_id = $1 AND kind = 'support' AND held_verdict(status::text)"
    "        AND family IN (SELECT family FROM optimisation_family WHERE lab_id = $1)) held "
    "FULL JOIN (SELECT * FROM ascent WHERE lab_id = $1) a USING (claim_id) "
    "ORDER BY played_at, game_id";

enum { CLAIM, FAMILY, PARAMS, STANDS, DISTANCE, HELD_TRUE };

static bool is_stored(const ScgRung *rung, const PGresult *claims, int row)
{
    if (PQgetisnull(claims, row, STANDS) || !rung->was_record)
        return PQgetisnull(claims, row, STANDS) && !rung->was_record;
    return rung->stands == scg_db_bool(claims, row, STANDS) &&
           (PQgetisnull(claims, row, DISTANCE)
                ? isnan(rung->distance)
                : rung->distance == scg_db_real(claims, row, DISTANCE));
}

static bool check_lab(ScgAudit *audit, ScgOrder *order, gint64 lab_id, const char *lab,
                      GError **error)
{
    g_autoptr(PGresult) claims = scg_db_query(audit->db, CLAIMS, SCG_ARGS(SCG_INT(lab_id)), error);
    g_autoptr(ScgLadder) ladder = scg_ladder_new();
    for (int row = 0; row < PQntuples(claims) && scg_db_bool(claims, row, HELD_TRUE); row++) {
        ScgOrdered claim;
        if (!scg_order_read(order, scg_db_text(claims, row, FAMILY),
                            scg_db_text(claims, row, PARAMS), &claim, error))
            return false;
        scg_ladder_add(ladder, scg_db_text(claims, row, CLAIM), claim);
    }
    for (int row = 0; row < PQntuples(claims); row++) {
        ScgRung rung = (guint)row < scg_ladder_length(ladder) ? scg_ladder_at(ladder, (guint)row)
                                                              : (ScgRung){0};
        if (!is_stored(&rung, claims, row))
            scg_audit_problem(audit, "record", lab,
                              "claim %s is not among the records as the beliefs would have it",
                              scg_db_text(claims, row, CLAIM));
    }
    return claims != NULL;
}

bool scg_audit_records(ScgAudit *audit, GError **error)
{
    g_autoptr(PGresult) labs = scg_db_query(
        audit->db,
        "SELECT id, name, bundle FROM current_lab l JOIN belief_cursor c ON c.lab_id = l.id "
        "WHERE c.epoch = l.epoch AND id IN (SELECT lab_id FROM optimisation_family)",
        SCG_NO_ARGS, error);
    for (int row = 0; row < PQntuples(labs); row++) {
        const char *lab = scg_db_text(labs, row, 1);
        g_autoptr(GError) cause = NULL;
        g_autoptr(ScgOrder) order = scg_order_open(audit->db, scg_db_text(labs, row, 2), &cause);
        if (order != NULL && check_lab(audit, order, scg_db_int(labs, row, 0), lab, &cause))
            continue;
        if (g_error_matches(cause, SCG_ERROR, SCG_ERROR_UNAVAILABLE))
            return scg_fail(error, SCG_ERROR_UNAVAILABLE, "%s", cause->message);
        scg_audit_problem(audit, "record", lab, "the records cannot be checked: %s",
                          cause->message);
    }
    return labs != NULL;
}
