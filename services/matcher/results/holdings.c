#include "matcher/results/holdings.h"

#include "matcher/workers/job.h"
#include "store/columns.h"

enum { CACHED_ROWS = 100000 };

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

struct ScgHeldCache {
    gint64 lab_id;
    gint64 epoch;
    GMutex lock;
    ScgHoldings *known;
    gint64 as_of;
    bool complete; /* a row that is not known does not exist */
    bool warmed;   /* read and written by the thread that stores games alone */
};

#define HOLDING_COLUMNS "position = 'verifier', avatar_version, since_game"

/* LIMIT keeps this one look in the index a key, whatever the planner believes of the table. */
#define LOOK_UP_KEYS                                                                              \
    "FROM unnest($1::uuid[], $2::int[], $3::int[]) WITH ORDINALITY wanted (claim, scholar, era, " \
    "n),"                                                                                         \
    "LATERAL (SELECT ctid, * FROM held WHERE claim_id = claim AND scholar_id = scholar "          \
    "         AND epoch = era LIMIT 1) found"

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

static void add_key(ScgColumns *columns, const Row *row, gint64 epoch)
{
    scg_array_add_text(columns->at[0], row->claim.text);
    scg_array_add_int(columns->at[1], row->scholar_id);
    scg_array_add_int(columns->at[2], epoch);
}

static ScgHolding read_holding(const PGresult *rows, int row)
{
    return (ScgHolding){scg_db_bool(rows, row, 0) ? SCG__ROLE__ROLE_VERIFIER
                                                  : SCG__ROLE__ROLE_FALSIFIER,
                        (gint32)scg_db_int(rows, row, 1), scg_db_int(rows, row, 2)};
}

/* Returns the rows that the cache cannot give. */
static GPtrArray *load_from_cache(ScgHoldings *holdings, ScgHeldCache *cache, gint64 as_of)
{
    GPtrArray *missing = g_ptr_array_new();
    g_mutex_lock(&cache->lock);
    for (guint i = 0; i < holdings->rows->len; i++) {
        Row *row = holdings->rows->pdata[i];
        const Row *known =
            cache->as_of >= as_of ? g_hash_table_lookup(cache->known->index, row) : NULL;
        if (known != NULL)
            row->current = row->stored = known->current;
        else if (cache->as_of < as_of || !cache->complete)
            g_ptr_array_add(missing, row);
    }
    g_mutex_unlock(&cache->lock);
    return missing;
}

bool scg_holdings_load(ScgHoldings *holdings, ScgDb *db, ScgHeldCache *cache, gint64 as_of,
                       GError **error)
{
    g_autoptr(GPtrArray) missing = load_from_cache(holdings, cache, as_of);
    if (missing->len == 0)
        return true;
    g_auto(ScgColumns) keys = scg_columns_new(3);
    for (guint i = 0; i < missing->len; i++)
        add_key(&keys, missing->pdata[i], cache->epoch);
    g_autoptr(PGresult) found =
        scg_columns_query(db, "SELECT " HOLDING_COLUMNS ", n " LOOK_UP_KEYS, &keys, error);
    for (int i = 0; i < PQntuples(found); i++) {
        Row *row = missing->pdata[scg_db_int(found, i, 3) - 1];
        row->current = row->stored = read_holding(found, i);
    }
    return found != NULL;
}

static bool has_changed(const Row *row)
{
    return row->current.position != row->stored.position ||
           row->current.avatar_version != row->stored.avatar_version ||
           row->current.since_game != row->stored.since_game;
}

bool scg_holdings_save(const ScgHoldings *holdings, ScgDb *db, gint64 epoch, GError **error)
{
    g_auto(ScgColumns) dropped = scg_columns_new(3);
    g_auto(ScgColumns) taken = scg_columns_new(6);
    for (guint i = 0; i < holdings->rows->len; i++) {
        const Row *row = holdings->rows->pdata[i];
        if (!has_changed(row))
            continue;
        if (row->stored.position != SCG__ROLE__ROLE_NONE)
            add_key(&dropped, row, epoch);
        if (row->current.position == SCG__ROLE__ROLE_NONE)
            continue;
        add_key(&taken, row, epoch);
        scg_array_add_text(taken.at[3], scg_role_side(row->current.position));
        scg_array_add_int(taken.at[4], row->current.avatar_version);
        scg_array_add_int(taken.at[5], row->current.since_game);
    }
    return scg_columns_run(
               db, "DELETE FROM held WHERE ctid = ANY (ARRAY(SELECT found.ctid " LOOK_UP_KEYS "))",
               &dropped, error) &&
           scg_columns_run(db,
                           "INSERT INTO held (claim_id, scholar_id, epoch, position, "
                           "avatar_version, since_game) "
                           "SELECT * FROM unnest($1::uuid[], $2::int[], $3::int[], $4::side[], "
                           "$5::int[], $6::bigint[])",
                           &taken, error);
}

ScgHeldCache *scg_held_cache_new(gint64 lab_id, gint64 epoch)
{
    ScgHeldCache *cache = g_new0(ScgHeldCache, 1);
    cache->lab_id = lab_id;
    cache->epoch = epoch;
    g_mutex_init(&cache->lock);
    cache->known = scg_holdings_new();
    return cache;
}

void scg_held_cache_free(ScgHeldCache *cache)
{
    scg_holdings_free(cache->known);
    g_mutex_clear(&cache->lock);
    g_free(cache);
}

bool scg_held_cache_warm(ScgHeldCache *cache, ScgDb *db, gint64 changes, GError **error)
{
    if (cache->warmed)
        return true;
    g_autoptr(PGresult) rows = scg_db_query(
        db,
        "SELECT " HOLDING_COLUMNS ", replace(id::text, '-', ''), scholar_id "
        "FROM claim JOIN held ON claim_id = id WHERE lab_id = $1 AND epoch = $2 LIMIT $3",
        SCG_ARGS(SCG_INT(cache->lab_id), SCG_INT(cache->epoch), SCG_INT(CACHED_ROWS)), error);
    if (rows == NULL)
        return false;
    cache->warmed = true;
    g_mutex_lock(&cache->lock);
    for (int i = 0; i < PQntuples(rows); i++)
        *scg_holdings_at(cache->known, scg_db_text(rows, i, 3), scg_db_int(rows, i, 4)) =
            read_holding(rows, i);
    cache->as_of = changes;
    cache->complete = PQntuples(rows) < CACHED_ROWS;
    g_mutex_unlock(&cache->lock);
    return true;
}

void scg_held_cache_update(ScgHeldCache *cache, const ScgHoldings *saved, gint64 changes)
{
    g_mutex_lock(&cache->lock);
    /* Games that someone else stored in between may have changed any row. */
    if (cache->as_of != changes || cache->known->rows->len > CACHED_ROWS) {
        scg_holdings_free(cache->known);
        cache->known = scg_holdings_new();
        cache->complete = false;
    }
    for (guint i = 0; i < saved->rows->len; i++) {
        const Row *row = saved->rows->pdata[i];
        *scg_holdings_at(cache->known, row->claim.text, row->scholar_id) = row->current;
    }
    cache->as_of = changes + 1;
    g_mutex_unlock(&cache->lock);
}
