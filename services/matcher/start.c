#include "matcher/start.h"

#include "matcher/round.h"

/* The lock on the lab keeps a push from changing its meaning before the tournament can be seen. */
static const char INSERT_TOURNAMENT[] =
    "INSERT INTO tournament (key, lab_id, lab_version, plan, state, hidden, against, deadline,"
    "                        starts_at, excused) "
    "SELECT $1, lab.id, lab.version, $4, 'scheduled', coalesce(p.hidden, false), p.against,"
    "       p.deadline, greatest(p.at, p.deadline, now()), ARRAY("
    "    SELECT id FROM scholar s LEFT JOIN standing ON scholar_id = id"
    "    WHERE s.lab_id = lab.id AND kind = 'hosted' AND p.strongest IS NOT NULL"
    "    ORDER BY coalesce(round(strength::numeric, 6), 0.5) DESC, name COLLATE \"C\""
    "    OFFSET p.strongest) "
    "FROM lab, jsonb_to_record($4)"
    "    AS p (hidden boolean, against integer, at timestamptz, deadline timestamptz,"
    "          strongest integer) "
    "WHERE lab.id = $2 AND lab.version = $3 FOR SHARE OF lab RETURNING id, starts_at <= now()";

static const char TAKE_LAB[] =
    "UPDATE tournament t SET lab_version = lab.version, after_game = head.last_game "
    "FROM lab JOIN lab_head head ON head.lab_id = lab.id WHERE t.id = $1 AND lab.id = t.lab_id "
    "RETURNING plan, lab.name, format = 'open' AND EXISTS ("
    "    SELECT FROM tournament WHERE lab_id = lab.id AND format = 'open' AND state = 'running')";

static const char DEAL_PENDING[] =
    "WITH dealt AS ("
    "    INSERT INTO dealt_claim"
    "    SELECT $1, row_number() OVER (ORDER BY claim_id) - 1, claim_id"
    "    FROM (SELECT DISTINCT claim_id FROM pending_claim JOIN tournament t USING (lab_id)"
    "          WHERE t.id = $1 AND family = coalesce($2, family)) pending RETURNING place, "
    "claim_id) "
    "SELECT family, params FROM dealt JOIN claim ON claim.id = claim_id ORDER BY place";

static bool deal_pending(ScgDb *db, gint64 id, ScgSchedule *plan, GError **error)
{
    g_autoptr(PGresult) rows =
        scg_db_query(db, DEAL_PENDING, SCG_ARGS(SCG_INT(id), plan->only_family), error);
    for (int row = 0; row < PQntuples(rows); row++)
        scg_schedule_add_topic(plan, scg_db_text(rows, row, 0), scg_db_text(rows, row, 1));
    return rows != NULL;
}

static bool admit_starters(ScgDb *db, gint64 id, const ScgSchedule *plan, const char *lab,
                           guint *starters, GError **error)
{
    if (!scg_field_admit(db, id, starters, error))
        return false;
    return *starters >= 2 || plan->format == SCG_FORMAT_OPEN ||
           scg_fail(error, SCG_ERROR_CONFLICT,
                    "a tournament needs two scholars, and lab \"%s\" has %u who may enter; add one "
                    "with `scg avatar push %s FILE --name NAME`, or push the lab --with-avatars",
                    lab, *starters, lab);
}

static bool store_schedule(ScgDb *db, gint64 id, const ScgSchedule *plan, guint starters,
                           GError **error)
{
    g_autofree char *warning = scg_schedule_warning(plan, starters);
    return scg_db_run(db,
                      "UPDATE tournament SET state = 'running', starters = $2, rounds = $3,"
                      "    encounters = $4, matches_planned = $5, warning = $6 WHERE id = $1",
                      SCG_ARGS(SCG_INT(id), SCG_INT(starters), SCG_INT(plan->rounds),
                               SCG_INT(plan->encounters),
                               SCG_INT(scg_schedule_match_count(plan, starters)), warning),
                      error);
}

bool scg_tournament_start(ScgDb *db, gint64 id, GError **error)
{
    g_autoptr(PGresult) rows = scg_db_query(db, TAKE_LAB, SCG_ARGS(SCG_INT(id)), error);
    if (rows == NULL)
        return false;
    const char *lab = scg_db_text(rows, 0, 1);
    if (scg_db_bool(rows, 0, 2))
        return scg_fail(error, SCG_ERROR_CONFLICT,
                        "lab \"%s\" already has open play; cancel that tournament first", lab);
    g_autoptr(ScgSchedule) plan = scg_schedule_parse(scg_db_text(rows, 0, 0), error);
    guint starters = 0;
    if (plan == NULL || !admit_starters(db, id, plan, lab, &starters, error) ||
        (plan->claims == SCG_CLAIMS_PENDING && !deal_pending(db, id, plan, error)))
        return false;
    if (plan->topics->len == 0)
        return scg_round_end_tournament(db, id, "finished",
                                        "no meta-lab is waiting for a claim of this lab", error);
    starters = MAX(starters, 2); /* open play may begin with nobody */
    if (!scg_schedule_complete(plan, starters, error) ||
        !store_schedule(db, id, plan, starters, error))
        return false;
    if (scg_round_is_directed(plan))
        return true;
    g_autoptr(ScgTournament) tournament = scg_tournament_load(db, id, error);
    return tournament != NULL && scg_round_advance(db, tournament, &(ScgScript){0}, error);
}

static bool insert(ScgDb *db, const Scg__StartTournament *request, gint64 *id, GError **error)
{
    g_autoptr(ScgSchedule) plan = scg_schedule_parse(request->plan, error);
    if (plan == NULL)
        return false;
    g_autoptr(PGresult) rows = scg_db_query(db, INSERT_TOURNAMENT,
                                            SCG_ARGS(request->key, SCG_INT(request->lab_id),
                                                     SCG_INT(request->lab_version), request->plan),
                                            error);
    if (rows == NULL)
        return false;
    if (PQntuples(rows) == 0)
        return scg_fail(error, SCG_ERROR_CONFLICT,
                        "the lab was pushed again just now; start the tournament again");
    *id = scg_db_int(rows, 0, 0);
    return !scg_db_bool(rows, 0, 1) || scg_tournament_start(db, *id, error);
}

/* The lock on the lab's head makes a repeat wait for the first request. */
bool scg_tournament_create(ScgDb *db, const Scg__StartTournament *request, gint64 *id,
                           GError **error)
{
    if (!g_uuid_string_is_valid(request->key))
        return scg_fail(error, SCG_ERROR_INVALID, "the tournament's key is not a UUID");
    g_autoptr(ScgTransaction) transaction = scg_db_begin(db, error);
    if (transaction == NULL ||
        !scg_db_run(db,
                    "INSERT INTO lab_head (lab_id) VALUES ($1) "
                    "ON CONFLICT (lab_id) DO UPDATE SET games = lab_head.games",
                    SCG_ARGS(SCG_INT(request->lab_id)), error))
        return false;
    g_autoptr(PGresult) earlier =
        scg_db_query(db, "SELECT id FROM tournament WHERE key = $1", SCG_ARGS(request->key), error);
    if (PQntuples(earlier) > 0)
        *id = scg_db_int(earlier, 0, 0);
    else if (earlier == NULL || !insert(db, request, id, error))
        return false;
    return scg_transaction_commit(transaction, error);
}
