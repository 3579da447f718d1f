#include "matcher/start.h"

#include "base/random.h"
#include "matcher/columns.h"
#include "matcher/round.h"

/* An image is waited for until it is held true or false; a conflict is played on both sides. */
static const char PENDING_CLAIMS[] =
    "SELECT id, family, params FROM claim "
    "WHERE lab_id = $1 AND family = coalesce($2, family) AND id IN ("
    "    SELECT target_id FROM pair WHERE status = 'pending' AND NOT EXISTS ("
    "        SELECT FROM belief b"
    "        WHERE b.claim_id = target_id AND b.status NOT IN ('open', 'disputed'))"
    "    UNION ALL"
    "    SELECT unnest(ARRAY[source_id, target_id]) FROM pair WHERE status = 'conflict') "
    "ORDER BY id";

typedef struct {
    ScgDb *db;
    const Scg__StartTournament *request;
    ScgSchedule *plan;
    PGresult *scholars; /* id, version */
    PGresult *pending;  /* NULL unless the plan asks for them */
    gint64 id;
} Start;

static void start_clear(Start *start)
{
    scg_schedule_free(start->plan);
    PQclear(start->scholars);
    PQclear(start->pending);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Start, start_clear)

/* Leaves `id` at 0 if the key is new. The lock makes a repeat wait for the first request. */
static bool find_earlier(Start *start, GError **error)
{
    const char *key = start->request->key;
    if (!scg_db_run(start->db, "SELECT pg_advisory_xact_lock(uuid_hash_extended($1, 0))",
                    SCG_ARGS(key), error))
        return false;
    g_autoptr(PGresult) rows =
        scg_db_query(start->db, "SELECT id FROM tournament WHERE key = $1", SCG_ARGS(key), error);
    if (PQntuples(rows) > 0)
        start->id = scg_db_int(rows, 0, 0);
    return rows != NULL;
}

/* The lock keeps a push from changing the lab's meaning before the tournament can be seen. */
static bool read_scholars(Start *start, GError **error)
{
    g_autoptr(PGresult) lab = scg_db_query(
        start->db, "SELECT name FROM lab WHERE id = $1 AND version = $2 FOR SHARE",
        SCG_ARGS(SCG_INT(start->request->lab_id), SCG_INT(start->request->lab_version)), error);
    if (lab == NULL)
        return false;
    if (PQntuples(lab) == 0)
        return scg_fail(error, SCG_ERROR_CONFLICT,
                        "the lab was pushed again just now; start the tournament again");
    start->scholars = scg_db_query(
        start->db, "SELECT id, version FROM scholar WHERE lab_id = $1 ORDER BY name COLLATE \"C\"",
        SCG_ARGS(SCG_INT(start->request->lab_id)), error);
    if (start->scholars == NULL)
        return false;
    const char *name = scg_db_text(lab, 0, 0);
    return PQntuples(start->scholars) >= 2 ||
           scg_fail(error, SCG_ERROR_CONFLICT,
                    "a tournament needs two scholars, and lab \"%s\" has %d; add one with "
                    "`scg avatar push %s FILE --name NAME`, or push the lab --with-avatars",
                    name, PQntuples(start->scholars), name);
}

static bool read_pending(Start *start, GError **error)
{
    if (start->plan->claims != SCG_CLAIMS_PENDING)
        return true;
    PGresult *rows =
        scg_db_query(start->db, PENDING_CLAIMS,
                     SCG_ARGS(SCG_INT(start->request->lab_id), start->plan->only_family), error);
    for (int row = 0; row < PQntuples(rows); row++)
        scg_schedule_add_topic(start->plan, scg_db_text(rows, row, 1), scg_db_text(rows, row, 2));
    start->pending = rows;
    return rows != NULL;
}

static bool insert_tournament(Start *start, GError **error)
{
    const Scg__StartTournament *request = start->request;
    const ScgSchedule *plan = start->plan;
    guint entrants = (guint)PQntuples(start->scholars);
    guint rounds = plan->topics->len > 0 ? plan->rounds : 0;
    g_autofree char *warning = rounds > 0 ? scg_schedule_warning(plan, entrants) : NULL;
    const char *reason = rounds > 0 ? NULL : "no meta-lab is waiting for a claim of this lab";
    g_autoptr(PGresult) rows = scg_db_query(
        start->db,
        "WITH head AS (INSERT INTO lab_head (lab_id) SELECT $2 "
        "    WHERE NOT EXISTS (SELECT FROM lab_head WHERE lab_id = $2) ON CONFLICT DO NOTHING) "
        "INSERT INTO tournament (key, lab_id, lab_version, plan, state, rounds, encounters,"
        "                        matches_planned, warning, reason, after_game) "
        "VALUES ($1, $2::integer, $3, $4, 'running', $5, $6, $7, $8, $9,"
        "        coalesce((SELECT last_game FROM lab_head WHERE lab_id = $2), 0)) RETURNING id",
        SCG_ARGS(request->key, SCG_INT(request->lab_id), SCG_INT(request->lab_version),
                 request->plan, SCG_INT(rounds), SCG_INT(plan->encounters),
                 SCG_INT((gint64)rounds * (entrants / 2)), warning, reason),
        error);
    if (rows != NULL)
        start->id = scg_db_int(rows, 0, 0);
    return rows != NULL;
}

/* Places come from the names and the seed alone, so another deployment draws the same. */
static bool insert_entrants(const Start *start, GError **error)
{
    int count = PQntuples(start->scholars);
    g_autofree int *places = g_new0(int, count);
    ScgRandom random = {scg_seed_derive(start->plan->seed, 0)};
    for (int row = 0; row < count; row++) {
        guint64 other = scg_random_below(&random, (guint64)row + 1);
        places[row] = places[other];
        places[other] = row;
    }
    g_auto(ScgColumns) entrants = scg_columns_new(4);
    for (int row = 0; row < count; row++) {
        scg_array_add_int(entrants.at[0], start->id);
        scg_array_add_int(entrants.at[1], scg_db_int(start->scholars, row, 0));
        scg_array_add_int(entrants.at[2], scg_db_int(start->scholars, row, 1));
        scg_array_add_int(entrants.at[3], places[row]);
    }
    return scg_columns_run(start->db,
                           "INSERT INTO entrant (tournament_id, scholar_id, avatar_version, place) "
                           "SELECT * FROM unnest($1::int[], $2::int[], $3::int[], $4::int[])",
                           &entrants, error);
}

static bool insert_dealt_claims(const Start *start, GError **error)
{
    g_autoptr(GString) claims = g_string_new(NULL);
    for (int row = 0; row < PQntuples(start->pending); row++)
        scg_array_add_text(claims, scg_db_text(start->pending, row, 0));
    return scg_db_run(start->db,
                      "INSERT INTO dealt_claim SELECT $1, n - 1, id "
                      "FROM unnest($2::uuid[]) WITH ORDINALITY dealt (id, n)",
                      SCG_ARGS(SCG_INT(start->id), scg_array_text(claims)), error);
}

static bool create(Start *start, GError **error)
{
    start->plan = scg_schedule_parse(start->request->plan, error);
    if (start->plan == NULL || !read_scholars(start, error) || !read_pending(start, error) ||
        !scg_schedule_complete(start->plan, (guint)PQntuples(start->scholars), error) ||
        !insert_tournament(start, error) || !insert_entrants(start, error) ||
        !insert_dealt_claims(start, error))
        return false;
    g_autoptr(ScgTournament) tournament = scg_tournament_load(start->db, start->id, error);
    return tournament != NULL && scg_round_advance(start->db, tournament, 0, error);
}

bool scg_tournament_start(ScgDb *db, const Scg__StartTournament *request, gint64 *id,
                          GError **error)
{
    if (!g_uuid_string_is_valid(request->key))
        return scg_fail(error, SCG_ERROR_INVALID, "the tournament's key is not a UUID");
    g_auto(Start) start = {.db = db, .request = request};
    g_autoptr(ScgTransaction) transaction = scg_db_begin(db, error);
    if (transaction == NULL || !find_earlier(&start, error) ||
        (start.id == 0 && !create(&start, error)))
        return false;
    *id = start.id;
    return scg_transaction_commit(transaction, error);
}
