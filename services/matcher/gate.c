#include "matcher/gate.h"

#include "matcher/shared_key.h"

enum { MAX_WORKERS_OF_A_KEY = 1024, LEASES_UNTIL_FORGOTTEN = 2 };

/* What a peer showed with its first Hello, and must keep to. */
typedef struct {
    char *key;
    char *name;
    char **allowed; /* the offers that its key allows; NULL until it has made one */
    gint64 referee_id;
    bool is_own;
    gint64 heard_at;
} Badge;

struct ScgGate {
    ScgService *service;
    GHashTable *keys;      /* the id of each good one, as a pointer, by its text */
    GHashTable *set_aside; /* referees' ids, as pointers */
    GHashTable *badges;    /* by peer */
    char *key_link;
};

static void badge_free(void *data)
{
    Badge *badge = data;
    g_free(badge->key);
    g_free(badge->name);
    g_strfreev(badge->allowed);
    g_free(badge);
}

ScgGate *scg_gate_new(ScgService *service)
{
    ScgGate *gate = g_new(ScgGate, 1);
    *gate = (ScgGate){.service = service,
                      .keys = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                      .set_aside = g_hash_table_new(NULL, NULL),
                      .badges = g_hash_table_new_full(g_bytes_hash, g_bytes_equal,
                                                      (GDestroyNotify)g_bytes_unref, badge_free)};
    return gate;
}

void scg_gate_free(ScgGate *gate)
{
    scg_guard_close_to_workers(scg_service_guard(gate->service));
    if (gate->key_link != NULL)
        unlink(gate->key_link);
    g_free(gate->key_link);
    g_hash_table_unref(gate->badges);
    g_hash_table_unref(gate->set_aside);
    g_hash_table_unref(gate->keys);
    g_free(gate);
}

static gint64 id_of_key(const ScgGate *gate, const char *key)
{
    return key != NULL ? GPOINTER_TO_INT(g_hash_table_lookup(gate->keys, key)) : 0;
}

static void keep_key(ScgGate *gate, const char *key, gint64 id)
{
    g_hash_table_insert(gate->keys, g_strdup(key), GINT_TO_POINTER(id));
}

/* A key may be newer than the last refresh. */
static bool admits_key(const char *key, void *context, GError **error)
{
    ScgGate *gate = context;
    if (id_of_key(gate, key) != 0)
        return true;
    g_autoptr(PGresult) rows =
        scg_db_query(scg_service_db(gate->service),
                     "SELECT id FROM worker_key WHERE public_key = $1 AND revoked_at IS NULL",
                     SCG_ARGS(key), error);
    if (PQntuples(rows) > 0)
        keep_key(gate, key, scg_db_int(rows, 0, 0));
    return PQntuples(rows) > 0;
}

char *scg_gate_open(ScgGate *gate, zsock_t *router, GError **error)
{
    if (!scg_shared_key_ensure(gate->service, error) || !scg_gate_refresh(gate, 0, error))
        return NULL;
    char *address = scg_guard_listen_for_workers(scg_service_guard(gate->service), router,
                                                 admits_key, gate, error);
    if (address != NULL)
        gate->key_link = scg_shared_key_link(gate->service, address);
    return address;
}

static bool is_trusted(const ScgGate *gate, const char *key)
{
    const ScgGuard *guard = scg_service_guard(gate->service);
    return g_strcmp0(key, scg_guard_public_key(guard)->text) == 0;
}

static void describe(const ScgGate *gate, const Badge *badge, ScgSender *sender)
{
    sender->referee_id = badge != NULL ? badge->referee_id : 0;
    sender->is_own = badge != NULL && badge->is_own;
    sender->is_set_aside =
        g_hash_table_contains(gate->set_aside, GINT_TO_POINTER(sender->referee_id));
}

bool scg_gate_identify(ScgGate *gate, GBytes *peer, const char *key, ScgSender *sender,
                       GError **error)
{
    const Badge *badge = g_hash_table_lookup(gate->badges, peer);
    *sender = (ScgSender){.is_trusted = is_trusted(gate, key)};
    describe(gate, badge, sender);
    if (sender->is_trusted)
        return true;
    sender->key_id = id_of_key(gate, key);
    if (sender->key_id == 0)
        return scg_fail(error, SCG_ERROR_FORBIDDEN, "its key has been revoked");
    return badge == NULL || g_strcmp0(badge->key, key) == 0 ||
           scg_fail(error, SCG_ERROR_FORBIDDEN, "its routing id belongs to another worker");
}

static bool offers_to_referee(const Scg__Hello *hello)
{
    for (size_t i = 0; i < hello->n_offers; i++)
        if (g_str_equal(hello->offers[i], SCG_OFFER_REFEREE))
            return true;
    return false;
}

static bool find_referee(ScgGate *gate, Badge *badge, gint64 key_id, const Scg__Hello *hello,
                         GError **error)
{
    static const char sql[] =
        "INSERT INTO referee (identity, key_id, name) "
        "SELECT coalesce('key ' || k.id, concat('run ', $1::int, ' ', $2::text)), nullif($1, 0),"
        "       coalesce(k.name, concat($3::text, ':', $4::text)) "
        "FROM (VALUES (1)) one LEFT JOIN worker_key k ON k.id = $1 AND NOT k.shared "
        "ON CONFLICT (identity) DO UPDATE SET name = referee.name "
        "RETURNING id, identity LIKE 'run %'";
    g_autoptr(PGresult) rows = scg_db_query(
        scg_service_db(gate->service), sql,
        SCG_ARGS(SCG_INT(key_id), hello->worker, hello->host, SCG_INT(hello->pid)), error);
    if (rows == NULL)
        return false;
    badge->referee_id = scg_db_int(rows, 0, 0);
    badge->is_own = scg_db_bool(rows, 0, 1);
    return true;
}

/* A key that names no offers is bound to those of its first worker. */
static char **load_allowed(ScgGate *gate, gint64 key_id, const Scg__Hello *hello, GError **error)
{
    g_autoptr(GString) offers = g_string_new(NULL);
    for (size_t i = 0; i < hello->n_offers; i++)
        if (!g_str_equal(hello->offers[i], "*"))
            scg_array_add_text(offers, hello->offers[i]);
    g_autoptr(PGresult) rows =
        scg_db_query(scg_service_db(gate->service),
                     "UPDATE worker_key SET allowed = coalesce(allowed, $2) WHERE id = $1 "
                     "RETURNING array_to_string(allowed, E'\\n')",
                     SCG_ARGS(SCG_INT(key_id), scg_array_text(offers)), error);
    if (rows == NULL)
        return NULL;
    return g_strsplit(PQntuples(rows) > 0 ? scg_db_text(rows, 0, 0) : "", "\n", -1);
}

/* Any version will do, so that a key outlasts an upgrade. */
static bool is_allowed(char *const *allowed, const char *offer)
{
    for (; *allowed != NULL; allowed++)
        if (g_str_equal(*allowed, "*") || strncmp(*allowed, offer, strcspn(offer, "/") + 1) == 0)
            return true;
    return false;
}

static bool check_offers(ScgGate *gate, Badge *badge, gint64 key_id, const Scg__Hello *hello,
                         GError **error)
{
    for (size_t i = 0; i < hello->n_offers; i++) {
        if (badge->allowed == NULL &&
            (badge->allowed = load_allowed(gate, key_id, hello, error)) == NULL)
            return false;
        if (!is_allowed(badge->allowed, hello->offers[i]))
            return scg_fail(error, SCG_ERROR_FORBIDDEN,
                            "its key does not allow the offer %s; `scg worker add NAME --offer %s` "
                            "makes one that does",
                            hello->offers[i], hello->offers[i]);
    }
    return true;
}

static guint count_workers_of(const ScgGate *gate, const char *key)
{
    guint count = 0;
    GHashTableIter each;
    g_hash_table_iter_init(&each, gate->badges);
    for (void *badge = NULL; g_hash_table_iter_next(&each, NULL, &badge);)
        count += g_strcmp0(((const Badge *)badge)->key, key) == 0;
    return count;
}

bool scg_gate_register(ScgGate *gate, GBytes *peer, const char *key, const Scg__Hello *hello,
                       gint64 now, ScgSender *sender, GError **error)
{
    Badge *badge = g_hash_table_lookup(gate->badges, peer);
    if (badge == NULL) {
        if (!sender->is_trusted && count_workers_of(gate, key) >= MAX_WORKERS_OF_A_KEY)
            return scg_fail(error, SCG_ERROR_LIMIT, "one key serves at most %d workers",
                            MAX_WORKERS_OF_A_KEY);
        badge = g_new(Badge, 1);
        *badge = (Badge){.key = g_strdup(key), .name = g_strdup(hello->worker)};
        g_hash_table_insert(gate->badges, g_bytes_ref(peer), badge);
    }
    if (!sender->is_trusted && !g_str_equal(badge->name, hello->worker))
        return scg_fail(error, SCG_ERROR_FORBIDDEN, "a worker keeps one name on one connection");
    if (!sender->is_trusted && !check_offers(gate, badge, sender->key_id, hello, error))
        return false;
    badge->heard_at = now;
    if (badge->referee_id == 0 && offers_to_referee(hello) &&
        !find_referee(gate, badge, sender->key_id, hello, error))
        return false;
    describe(gate, badge, sender);
    return true;
}

static gboolean is_older(void *peer G_GNUC_UNUSED, void *badge, void *time)
{
    return ((const Badge *)badge)->heard_at < *(const gint64 *)time;
}

bool scg_gate_refresh(ScgGate *gate, gint64 now, GError **error)
{
    gint64 lease = scg_service_config(gate->service)->lease_ms * G_TIME_SPAN_MILLISECOND;
    g_hash_table_foreach_remove(gate->badges, is_older,
                                &(gint64){now - LEASES_UNTIL_FORGOTTEN * lease});
    g_autoptr(PGresult) rows =
        scg_db_query(scg_db_keyed(scg_service_db(gate->service)),
                     "SELECT id, public_key FROM worker_key WHERE revoked_at IS NULL "
                     "UNION ALL SELECT id, NULL FROM referee WHERE set_aside_at IS NOT NULL",
                     SCG_NO_ARGS, error);
    if (rows == NULL)
        return false;
    g_hash_table_remove_all(gate->keys);
    g_hash_table_remove_all(gate->set_aside);
    for (int row = 0; row < PQntuples(rows); row++) {
        if (PQgetisnull(rows, row, 1))
            g_hash_table_add(gate->set_aside, GINT_TO_POINTER(scg_db_int(rows, row, 0)));
        else
            keep_key(gate, scg_db_text(rows, row, 1), scg_db_int(rows, row, 0));
    }
    return true;
}

bool scg_gate_record_dispute(ScgGate *gate, gint64 match_id, const ScgSpotCheck *check,
                             gint64 at_fault, GError **error)
{
    if (at_fault != 0)
        g_hash_table_add(gate->set_aside, GINT_TO_POINTER(at_fault));
    return scg_db_run(scg_service_db(gate->service),
                      "WITH barred AS (UPDATE referee SET set_aside_at = now() WHERE id = $4) "
                      "INSERT INTO dispute (match_id, referee_id, challenger_id, at_fault, detail) "
                      "VALUES ($1, $2, $3, nullif($4, 0), $5)",
                      SCG_ARGS(SCG_INT(match_id), SCG_INT(check->first.id),
                               SCG_INT(check->challenger.id), SCG_INT(at_fault), check->detail),
                      error);
}

bool scg_gate_bars(const ScgGate *gate, GBytes *peer)
{
    const Badge *badge = g_hash_table_lookup(gate->badges, peer);
    return badge != NULL &&
           ((!is_trusted(gate, badge->key) && id_of_key(gate, badge->key) == 0) ||
            g_hash_table_contains(gate->set_aside, GINT_TO_POINTER(badge->referee_id)));
}

gint64 scg_gate_referee(const ScgGate *gate, GBytes *peer)
{
    const Badge *badge = g_hash_table_lookup(gate->badges, peer);
    return badge != NULL ? badge->referee_id : 0;
}
