#include "matcher/results/positions.h"

#include "matcher/workers/verify.h"
#include "store/columns.h"

/* One scholar, unforced, in one game. */
typedef struct {
    const ScgGameRow *row;
    const ScgEntrant *scholar;
    Scg__Role side;
    ScgHolding *holding;
} Stand;

static void add_stands(GArray *stands, ScgHoldings *holdings, const ScgGameRow *row)
{
    const Scg__Game *game = row->game;
    if (row->settling || game->ended == SCG__ENDING__ENDING_VOID ||
        game->ended == SCG__ENDING__ENDING_FORFEIT)
        return;
    for (Scg__Role side = SCG__ROLE__ROLE_VERIFIER; side <= SCG__ROLE__ROLE_FALSIFIER; side++) {
        Stand stand = {row, row->seats[scg_game_seat(game, side)], side, NULL};
        if (side == game->forced || stand.scholar == NULL)
            continue;
        stand.holding = scg_holdings_at(holdings, row->claim->id, stand.scholar->scholar_id);
        g_array_append_val(stands, stand);
    }
}

static void add_revision(ScgColumns *revisions, const ScgLabHead *head, const Stand *stand)
{
    scg_array_add_int(revisions->at[0], head->lab_id);
    scg_array_add_int(revisions->at[1], head->epoch);
    scg_array_add_int(revisions->at[2], stand->scholar->scholar_id);
    scg_array_add_text(revisions->at[3], stand->row->claim->id);
    scg_array_add_text(revisions->at[4], scg_role_side(stand->side));
    scg_array_add_int(revisions->at[5], stand->row->id - 1);
}

static void take_stand(const Stand *stand, const ScgLabHead *head, ScgColumns *revisions)
{
    ScgHolding *holding = stand->holding;
    /* A rejudged game is older than any position that was taken in play under this meaning. */
    if (stand->row->replaces != 0 && holding->avatar_version != 0)
        return;
    if (holding->position == scg_role_opposite(stand->side))
        add_revision(revisions, head, stand);
    /* A winner's earlier evidence still counts if it is for the same side. */
    gint64 since_game = holding->position == stand->side ? holding->since_game : stand->row->id;
    *holding = stand->side == stand->row->game->winner
                   ? (ScgHolding){stand->side, stand->scholar->avatar_version, since_game}
                   : (ScgHolding){0};
}

static bool is_listed(const PGresult *tournaments, gint64 id)
{
    for (int row = 0; row < PQntuples(tournaments); row++)
        if (scg_db_int(tournaments, row, 0) == id)
            return true;
    return false;
}

ScgHoldings *scg_positions_record(ScgDb *db, const ScgLabHead *head, const GArray *rows,
                                  GError **error)
{
    g_autoptr(PGresult) withheld =
        scg_db_query(db, "SELECT id FROM hidden_tournaments($1, '{}') WHERE state <> 'finished'",
                     SCG_ARGS(SCG_INT(head->lab_id)), error);
    if (withheld == NULL)
        return NULL;
    g_autoptr(ScgHoldings) holdings = scg_holdings_new();
    g_autoptr(GArray) stands = g_array_new(false, false, sizeof(Stand));
    for (guint i = 0; i < rows->len; i++) {
        const ScgGameRow *row = &g_array_index(rows, ScgGameRow, i);
        if (!is_listed(withheld, row->tournament_id))
            add_stands(stands, holdings, row);
    }
    if (!scg_holdings_load(holdings, db, head->cache, head->changes, error))
        return NULL;
    g_auto(ScgColumns) revisions = scg_columns_new(6);
    for (guint i = 0; i < stands->len; i++)
        take_stand(&g_array_index(stands, Stand, i), head, &revisions);
    bool saved =
        scg_holdings_save(holdings, db, head->epoch, error) &&
        scg_columns_run(
            db,
            "INSERT INTO revision (lab_id, epoch, scholar_id, claim_id, position, after_game) "
            "SELECT * FROM unnest($1::int[], $2::int[], $3::int[], $4::uuid[], $5::side[],"
            "                     $6::bigint[])",
            &revisions, error);
    return saved ? g_steal_pointer(&holdings) : NULL;
}

bool scg_positions_reveal(ScgDb *db, gint64 tournament_id, GError **error)
{
    return scg_db_run(db,
                      "SELECT replay_positions(id) FROM tournament "
                      "WHERE id = $1 AND hidden AND state = 'finished'",
                      SCG_ARGS(SCG_INT(tournament_id)), error);
}

static const char REVISE[] =
    "WITH dropped AS ("
    "    DELETE FROM held USING scholar s JOIN lab ON lab.id = s.lab_id"
    "    WHERE s.id = $1 AND scholar_id = $1 AND claim_id = $2 AND held.epoch = lab.epoch"
    "    RETURNING s.lab_id, held.*),"
    "head AS (UPDATE lab_head SET changes = changes + 1"
    "         WHERE lab_id = (SELECT lab_id FROM dropped) RETURNING last_game) "
    "INSERT INTO revision (lab_id, epoch, scholar_id, claim_id, position, after_game) "
    "SELECT lab_id, epoch, scholar_id, claim_id,"
    "       CASE position WHEN 'verifier' THEN 'falsifier' ELSE 'verifier' END::side, last_game "
    "FROM dropped, head RETURNING lab_id";

bool scg_position_revise(ScgDb *db, const Scg__Revise *request, gint64 *lab_id, GError **error)
{
    if (!scg_is_hex(request->claim, sizeof(ScgClaimId) - 1))
        return scg_fail(error, SCG_ERROR_INVALID, "a claim's id is 32 hex digits");
    g_autoptr(ScgTransaction) transaction = scg_db_begin(db, error);
    if (transaction == NULL ||
        !scg_db_run(db,
                    "SELECT FROM lab_head WHERE lab_id = (SELECT lab_id FROM scholar WHERE id = $1)"
                    " FOR NO KEY UPDATE",
                    SCG_ARGS(SCG_INT(request->scholar_id)), error))
        return false;
    g_autoptr(PGresult) rows =
        scg_db_query(db, REVISE, SCG_ARGS(SCG_INT(request->scholar_id), request->claim), error);
    *lab_id = PQntuples(rows) > 0 ? scg_db_int(rows, 0, 0) : 0;
    return rows != NULL && scg_transaction_commit(transaction, error);
}
