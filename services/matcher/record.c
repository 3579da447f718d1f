/* Locks are taken in one order: the lab's head, then all else. So a lab has one writer at a time,
 * and whatever it reads stays true until it commits. */
#include "matcher/record.h"

#include "matcher/columns.h"
#include "matcher/game_rows.h"
#include "matcher/history.h"
#include "matcher/positions.h"
#include "matcher/round.h"
#include "store/blob.h"

enum { MAX_LOG_BYTES = 64 << 10 };
#define KEPT_LOGS "20"

/* These tables can grow a thousandfold before they are next analysed, and every statement here
 * wants a few rows by their keys. */
static const char PREFER_INDEXES[] = "SET LOCAL enable_seqscan = off;"
                                     "SET LOCAL enable_hashjoin = off;"
                                     "SET LOCAL enable_mergejoin = off";

static const char FINISH_MATCHES[] =
    "UPDATE match SET state = 'finished' "
    "FROM unnest($1::bigint[], $2::int[], $3::int[]) WITH ORDINALITY done (id, first, second, n) "
    "WHERE match.id = done.id AND state = 'queued'"
    "  AND (match.first, match.second) = (done.first, done.second) RETURNING n";

static const char COUNT_GAMES[] =
    "WITH head AS (UPDATE lab_head SET last_game = $3, games = games + $5,"
    "    changes = changes + 1 WHERE lab_id = $2) "
    "UPDATE tournament SET last_game = $3, unfinished = unfinished - $4::integer,"
    "    matches_played = matches_played + $4, games = games + $5, void_games = void_games + $6,"
    "    void_reason = coalesce(void_reason, $7) "
    "WHERE id = $1 RETURNING unfinished = 0 AND state = 'running', round";

static bool store_blobs(ScgDb *db, const GPtrArray *jobs, GError **error)
{
    g_autoptr(GHashTable) stored = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < jobs->len; i++) {
        const Scg__Result *result = ((const ScgJob *)jobs->pdata[i])->result->result;
        for (size_t each = 0; each < result->n_blobs; each++) {
            const Scg__Blob *blob = result->blobs[each];
            if (!g_hash_table_add(stored, blob->hash))
                continue;
            g_autofree char *body = g_strndup((const char *)blob->body.data, blob->body.len);
            ScgHash hash;
            if (!scg_blob_put(db, body, &hash, error))
                return false;
        }
    }
    return true;
}

static void add_claim(ScgColumns *claims, const Scg__Claim *claim, gint64 lab_id)
{
    scg_array_add_text(claims->at[0], claim->id);
    scg_array_add_int(claims->at[1], lab_id);
    scg_array_add_text(claims->at[2], claim->family);
    scg_array_add_text(claims->at[3], claim->params);
}

/* In order of id, so that two writers cannot wait for each other. */
static bool insert_claims(ScgDb *db, const ScgColumns *claims, GError **error)
{
    return scg_columns_run(db,
                           "INSERT INTO claim (id, lab_id, family, params) "
                           "SELECT * FROM unnest($1::uuid[], $2::int[], $3::text[], $4::text[]) "
                           "ORDER BY 1 ON CONFLICT DO NOTHING",
                           claims, error);
}

static bool store_played_claims(ScgDb *db, const GPtrArray *jobs, GError **error)
{
    g_autoptr(GHashTable) listed = g_hash_table_new(g_str_hash, g_str_equal);
    g_auto(ScgColumns) claims = scg_columns_new(4);
    for (guint i = 0; i < jobs->len; i++) {
        const ScgJob *job = jobs->pdata[i];
        const Scg__MatchResult *outcome = scg_job_outcome(job);
        for (size_t each = 0; each < outcome->n_claims; each++)
            if (g_hash_table_add(listed, outcome->claims[each]->id))
                add_claim(&claims, outcome->claims[each], job->tournament->lab_id);
    }
    return insert_claims(db, &claims, error);
}

static bool store_logs(ScgDb *db, const GPtrArray *jobs, GError **error)
{
    g_auto(ScgColumns) logs = scg_columns_new(3);
    for (guint i = 0; i < jobs->len; i++) {
        const ScgJob *job = jobs->pdata[i];
        const Scg__MatchResult *outcome = scg_job_outcome(job);
        for (guint seat = 0; seat < outcome->n_logs; seat++) {
            if (*outcome->logs[seat] == '\0')
                continue;
            g_autofree char *text = scg_storable_text(outcome->logs[seat], MAX_LOG_BYTES);
            scg_array_add_int(logs.at[0], scg_job_entrant(job, seat)->scholar_id);
            scg_array_add_int(logs.at[1], job->match.id);
            scg_array_add_text(logs.at[2], text);
        }
    }
    if (scg_columns_are_empty(&logs))
        return true;
    return scg_columns_run(db,
                           "INSERT INTO avatar_log (scholar_id, match_id, text) "
                           "SELECT * FROM unnest($1::int[], $2::bigint[], $3::text[])",
                           &logs, error) &&
           scg_db_run(db,
                      "DELETE FROM avatar_log WHERE ctid = ANY (ARRAY("
                      "    SELECT old.ctid FROM unnest($1::int[]) author, LATERAL ("
                      "        SELECT ctid FROM avatar_log WHERE scholar_id = author"
                      "        ORDER BY match_id DESC OFFSET " KEPT_LOGS ") old))",
                      SCG_ARGS(scg_array_text(logs.at[0])), error);
}

/* Marks the matches finished, and returns (borrowed) the jobs of those that were not yet. */
static GPtrArray *finish_matches(ScgDb *db, const GPtrArray *jobs, GError **error)
{
    g_auto(ScgColumns) matches = scg_columns_new(3);
    for (guint i = 0; i < jobs->len; i++) {
        const ScgJob *job = jobs->pdata[i];
        scg_array_add_int(matches.at[0], job->match.id);
        scg_array_add_int(matches.at[1], scg_job_entrant(job, 0)->scholar_id);
        scg_array_add_int(matches.at[2], scg_job_entrant(job, 1)->scholar_id);
    }
    g_autoptr(PGresult) rows = scg_columns_query(db, FINISH_MATCHES, &matches, error);
    if (rows == NULL)
        return NULL;
    GPtrArray *fresh = g_ptr_array_new();
    for (int row = 0; row < PQntuples(rows); row++)
        g_ptr_array_add(fresh, jobs->pdata[scg_db_int(rows, row, 0) - 1]);
    return fresh;
}

static bool count_games(ScgDb *db, const ScgTournament *tournament, guint matches,
                        const ScgStoredGames *games, bool *advanced, GError **error)
{
    g_autoptr(PGresult) rows = scg_db_query(
        db, COUNT_GAMES,
        SCG_ARGS(SCG_INT(tournament->id), SCG_INT(tournament->lab_id),
                 SCG_INT(games->ids[games->count - 1]), SCG_INT(matches), SCG_INT(games->count),
                 SCG_INT(games->void_count), games->void_reason),
        error);
    if (rows == NULL)
        return false;
    if (!scg_db_bool(rows, 0, 0))
        return true;
    *advanced = true;
    return scg_round_advance(db, tournament, (guint)scg_db_int(rows, 0, 1), error);
}

static bool lock_head(ScgDb *db, gint64 lab_id, gint64 *changes, GError **error)
{
    g_autoptr(PGresult) rows =
        scg_db_query(db, "SELECT changes FROM lab_head WHERE lab_id = $1 FOR NO KEY UPDATE",
                     SCG_ARGS(SCG_INT(lab_id)), error);
    if (rows != NULL)
        *changes = scg_db_int(rows, 0, 0);
    return rows != NULL;
}

bool scg_record_matches(ScgDb *db, const GPtrArray *jobs, bool *advanced, GError **error)
{
    const ScgTournament *tournament = ((const ScgJob *)jobs->pdata[0])->tournament;
    gint64 changes = 0;
    g_autoptr(ScgTransaction) transaction = scg_db_begin(db, error);
    if (transaction == NULL || !scg_db_script(db, PREFER_INDEXES, error) ||
        !lock_head(db, tournament->lab_id, &changes, error))
        return false;
    g_autoptr(GPtrArray) fresh = finish_matches(db, jobs, error);
    if (fresh == NULL || fresh->len == 0)
        return fresh != NULL;

    g_auto(ScgStoredGames) games = {0};
    if (!store_blobs(db, fresh, error) || !store_played_claims(db, fresh, error) ||
        !scg_game_rows_store(db, fresh, &games, error) || !store_logs(db, fresh, error) ||
        (tournament->plan->format == SCG_FORMAT_SWISS && !scg_history_record(db, fresh, error)))
        return false;
    g_autoptr(ScgHoldings) held = scg_positions_record(db, fresh, games.ids, changes, error);
    if (held == NULL || !count_games(db, tournament, fresh->len, &games, advanced, error) ||
        !scg_transaction_commit(transaction, error))
        return false;
    scg_held_cache_update(tournament->held, held, changes);
    return true;
}

bool scg_record_images(ScgDb *db, const GPtrArray *jobs, GError **error)
{
    g_auto(ScgColumns) claims = scg_columns_new(4);
    for (guint i = 0; i < jobs->len; i++) {
        const ScgJob *job = jobs->pdata[i];
        const Scg__ImageResult *outcome = job->result->result->image;
        if (outcome->outcome_case == SCG__IMAGE_RESULT__OUTCOME_IMAGE)
            add_claim(&claims, outcome->image, job->request->request->enter_image->target_lab_id);
    }
    g_autoptr(ScgTransaction) transaction = scg_db_begin(db, error);
    return transaction != NULL && store_blobs(db, jobs, error) &&
           insert_claims(db, &claims, error) && scg_transaction_commit(transaction, error);
}
