#include "matcher/results/ledger.h"

#include "matcher/results/claims.h"
#include "matcher/results/positions.h"
#include "store/columns.h"

struct ScgLedger {
    ScgDb *db;
    ScgTransaction *transaction;
    ScgLabHead head;
    ScgHeldCache *own_cache; /* where the caller has none */
    ScgClaimBatch *claims;
    ScgHoldings *held; /* the rows that the appended games touched */
};

static bool lock_head(ScgLedger *ledger, GError **error)
{
    g_autoptr(PGresult) rows =
        scg_db_query(ledger->db,
                     "INSERT INTO lab_head AS head (lab_id) VALUES ($1) "
                     "ON CONFLICT (lab_id) DO UPDATE SET changes = head.changes RETURNING changes",
                     SCG_ARGS(SCG_INT(ledger->head.lab_id)), error);
    if (rows != NULL)
        ledger->head.changes = scg_db_int(rows, 0, 0);
    return rows != NULL;
}

ScgLedger *scg_ledger_open(ScgDb *db, gint64 lab_id, gint64 epoch, ScgHeldCache *cache,
                           GError **error)
{
    g_autoptr(ScgLedger) ledger = g_new0(ScgLedger, 1);
    ledger->db = db;
    if (cache == NULL)
        cache = ledger->own_cache = scg_held_cache_new(lab_id, epoch);
    ledger->head = (ScgLabHead){.lab_id = lab_id, .epoch = epoch, .cache = cache};
    ledger->claims = scg_claim_batch_new();
    ledger->transaction = scg_db_begin(scg_db_keyed(db), error);
    if (ledger->transaction == NULL || !lock_head(ledger, error))
        return NULL;
    return g_steal_pointer(&ledger);
}

void scg_ledger_free(ScgLedger *ledger)
{
    scg_transaction_free(ledger->transaction);
    scg_claim_batch_free(ledger->claims);
    g_clear_pointer(&ledger->held, scg_holdings_free);
    g_clear_pointer(&ledger->own_cache, scg_held_cache_free);
    g_free(ledger);
}

bool scg_ledger_warm_cache(ScgLedger *ledger, GError **error)
{
    return scg_held_cache_warm(ledger->head.cache, ledger->db, ledger->head.changes, error);
}

static bool store_claims(ScgLedger *ledger, const GArray *rows, GError **error)
{
    for (guint i = 0; i < rows->len; i++) {
        const ScgGameRow *row = &g_array_index(rows, ScgGameRow, i);
        if (row->claim != NULL)
            scg_claim_batch_add(ledger->claims, row->claim, ledger->head.lab_id);
        if (row->proposal != NULL)
            scg_claim_batch_add(ledger->claims, row->proposal, ledger->head.lab_id);
    }
    return scg_claim_batch_store(ledger->claims, ledger->db, error);
}

/* A person is told why a solution is invalid, a rejudged game is too old to act on, and in a
 * settling an avatar also plays the side that it does not believe. */
static bool suspend_offenders(ScgLedger *ledger, const GArray *rows, GError **error)
{
    g_auto(ScgColumns) offenders = scg_columns_new(3);
    for (guint i = 0; i < rows->len; i++) {
        const ScgGameRow *row = &g_array_index(rows, ScgGameRow, i);
        if (!row->game->invalid_solution || row->replaces != 0 || row->settling)
            continue;
        const ScgEntrant *loser = row->seats[1 - scg_game_seat(row->game, row->game->winner)];
        if (loser == NULL || loser->kind == SCG_SCHOLAR_PERSON)
            continue;
        scg_array_add_int(offenders.at[0], loser->scholar_id);
        scg_array_add_int(offenders.at[1], loser->avatar_version);
        scg_array_add_int(offenders.at[2], row->id);
    }
    return scg_columns_run(ledger->db,
                           "INSERT INTO suspension (scholar_id, avatar_version, game_id) "
                           "SELECT * FROM unnest($1::int[], $2::int[], $3::bigint[]) "
                           "ON CONFLICT DO NOTHING",
                           &offenders, error);
}

bool scg_ledger_append(ScgLedger *ledger, GArray *rows, GError **error)
{
    if (!store_claims(ledger, rows, error) ||
        !scg_game_rows_store(ledger->db, &ledger->head, rows, error) ||
        !suspend_offenders(ledger, rows, error))
        return false;
    ledger->held = scg_positions_record(ledger->db, &ledger->head, rows, error);
    gint64 last_game = g_array_index(rows, ScgGameRow, rows->len - 1).id;
    return ledger->held != NULL &&
           scg_db_run(
               ledger->db,
               "UPDATE lab_head SET last_game = $2, games = games + $3,"
               "    changes = changes + 1 WHERE lab_id = $1",
               SCG_ARGS(SCG_INT(ledger->head.lab_id), SCG_INT(last_game), SCG_INT(rows->len)),
               error);
}

bool scg_ledger_commit(ScgLedger *ledger, GError **error)
{
    if (!scg_transaction_commit(ledger->transaction, error))
        return false;
    if (ledger->held != NULL)
        scg_held_cache_update(ledger->head.cache, ledger->held, ledger->head.changes);
    return true;
}
