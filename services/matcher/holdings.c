#include "matcher/holdings.h"

#include "matcher/columns.h"

typedef struct {
    ScgClaimId claim;
    gint64 scholar_id;
    ScgHolding stored;
    ScgHolding current;
} Row;

struct ScgHoldings {
    GPtrArray *rows;
    GHashTable *index; /* a set of the same rows */
};

/* LIMIT keeps this one look in the index a key, whatever the planner believes of the table. */
#define LOOK_UP_KEYS                                                                     \
    "FROM unnest($1::uuid[], $2::int[]) WITH ORDINALITY wanted (claim, scholar, n),"     \
    "LATERAL (SELECT ctid, * FROM held WHERE claim_id = claim AND scholar_id = scholar " \
    "         LIMIT 1) found"

static guint hash_row(const void *data)
{
    const Row *row = data;
    return g_str_hash(row->claim.text) + (guint)row->scholar_id;
}

static gboolean rows_equal(const void *a, const void *b)
{
    const Row *left = a;
    const Row *right = b;
    return left->scholar_id == right->scholar_id &&
           g_str_equal(left->claim.text, right->claim.text);
}

ScgHoldings *scg_holdings_new(void)
{
    ScgHoldings *holdings = g_new(ScgHoldings, 1);
    holdings->rows = g_ptr_array_new_with_free_func(g_free);
    holdings->index = g_hash_table_new(hash_row, rows_equal);
    return holdings;
}

void scg_holdings_free(ScgHoldings *holdings)
{
    g_hash_table_unref(holdings->index);
    g_ptr_array_unref(holdings->rows);
    g_free(holdings);
}

ScgHolding *scg_holdings_at(ScgHoldings *holdings, const char *claim, gint64 scholar_id)
{
    Row key = {.scholar_id = scholar_id};
    memcpy(key.claim.text, claim, sizeof key.claim.text);
    Row *row = g_hash_table_lookup(holdings->index, &key);
    if (row == NULL) {
        row = g_memdup2(&key, sizeof key);
        g_ptr_array_add(holdings->rows, row);
        g_hash_table_add(holdings->index, row);
    }
    return &row->current;
}

static void add_key(ScgColumns *columns, const Row *row)
{
    scg_array_add_text(columns->at[0], row->claim.text);
    scg_array_add_int(columns->at[1], row->scholar_id);
}

bool scg_holdings_load(ScgHoldings *holdings, ScgDb *db, GError **error)
{
    if (holdings->rows->len == 0)
        return true;
    g_auto(ScgColumns) keys = scg_columns_new(2);
    for (guint i = 0; i < holdings->rows->len; i++)
        add_key(&keys, holdings->rows->pdata[i]);
    g_autoptr(PGresult) found = scg_columns_query(
        db, "SELECT n, position = 'verifier', avatar_version, since_game " LOOK_UP_KEYS, &keys,
        error);
    for (int i = 0; i < PQntuples(found); i++) {
        Row *row = holdings->rows->pdata[scg_db_int(found, i, 0) - 1];
        row->stored = (ScgHolding){scg_db_bool(found, i, 1) ? SCG__ROLE__ROLE_VERIFIER
                                                            : SCG__ROLE__ROLE_FALSIFIER,
                                   scg_db_int(found, i, 2), scg_db_int(found, i, 3)};
        row->current = row->stored;
    }
    return found != NULL;
}

static bool has_changed(const Row *row)
{
    return row->current.position != row->stored.position ||
           row->current.avatar_version != row->stored.avatar_version ||
           row->current.since_game != row->stored.since_game;
}

static bool save(const ScgHoldings *holdings, ScgDb *db, GError **error)
{
    g_auto(ScgColumns) dropped = scg_columns_new(2);
    g_auto(ScgColumns) taken = scg_columns_new(5);
    for (guint i = 0; i < holdings->rows->len; i++) {
        const Row *row = holdings->rows->pdata[i];
        if (!has_changed(row))
            continue;
        if (row->stored.position != SCG__ROLE__ROLE_NONE)
            add_key(&dropped, row);
        if (row->current.position == SCG__ROLE__ROLE_NONE)
            continue;
        add_key(&taken, row);
        scg_array_add_text(taken.at[2], scg_role_side(row->current.position));
        scg_array_add_int(taken.at[3], row->current.avatar_version);
        scg_array_add_int(taken.at[4], row->current.since_game);
    }
    return scg_columns_run(
               db, "DELETE FROM held WHERE ctid = ANY (ARRAY(SELECT found.ctid " LOOK_UP_KEYS "))",
               &dropped, error) &&
           scg_columns_run(
               db,
               "INSERT INTO held (claim_id, scholar_id, position, avatar_version, since_game) "
               "SELECT * FROM unnest($1::uuid[], $2::int[], $3::side[], $4::int[], $5::bigint[])",
               &taken, error);
}

/* What one game does to one scholar's position. */
typedef struct {
    ScgHolding *holding;
    ScgHolding won; /* nothing, for a loser */
} Effect;

static void add_effects(GArray *effects, ScgHoldings *holdings, const ScgJob *job,
                        const Scg__Game *game, gint64 game_id)
{
    if (game->ended == SCG__ENDING__ENDING_VOID || game->ended == SCG__ENDING__ENDING_FORFEIT)
        return;
    const char *claim = scg_job_outcome(job)->claims[game->claim - 1]->id;
    for (Scg__Role role = SCG__ROLE__ROLE_VERIFIER; role <= SCG__ROLE__ROLE_FALSIFIER; role++) {
        if (role == game->forced)
            continue;
        const ScgEntrant *entrant = scg_job_entrant(job, scg_game_seat(game, role));
        Effect effect = {.holding = scg_holdings_at(holdings, claim, entrant->scholar_id)};
        if (role == game->winner)
            effect.won = (ScgHolding){role, entrant->avatar_version, game_id};
        g_array_append_val(effects, effect);
    }
}

bool scg_holdings_record(ScgDb *db, const GPtrArray *jobs, const gint64 *game_ids, GError **error)
{
    g_autoptr(ScgHoldings) holdings = scg_holdings_new();
    g_autoptr(GArray) effects = g_array_new(false, false, sizeof(Effect));
    for (guint i = 0; i < jobs->len; i++) {
        const Scg__MatchResult *outcome = scg_job_outcome(jobs->pdata[i]);
        for (size_t game = 0; game < outcome->n_games; game++)
            add_effects(effects, holdings, jobs->pdata[i], outcome->games[game], *game_ids++);
    }
    if (!scg_holdings_load(holdings, db, error))
        return false;
    /* A loser holds nothing: it either lost with its position, or had revised it. A winner's
     * earlier evidence still counts if it is for the same side. */
    for (guint i = 0; i < effects->len; i++) {
        Effect *effect = &g_array_index(effects, Effect, i);
        if (effect->won.position == effect->holding->position)
            effect->won.since_game = effect->holding->since_game;
        *effect->holding = effect->won;
    }
    return save(holdings, db, error);
}
