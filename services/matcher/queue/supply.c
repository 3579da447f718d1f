#include "matcher/queue/supply.h"

/* A running tournament that has had queued matches. */
typedef struct {
    gint64 tournament_id;
    bool settles;
    char *const *needs; /* its lanes keep these alive */
    ScgLane *lanes[2];  /* by whether it is the urgent one */
} Feed;

struct ScgSupply {
    ScgDb *db;
    ScgStreams *streams;
    const ScgRelay *relay;
    const ScgAccounting *accounting;
    GHashTable *feeds; /* by tournament id */
};

#define HAS_QUEUED(condition)                                                                \
    "(SELECT true FROM match WHERE tournament_id = t.id AND state = 'queued' AND " condition \
    " ORDER BY id LIMIT 1)"

static const char SURVEY[] =
    "SELECT id, (SELECT changes FROM lab_head WHERE lab_id = t.lab_id)," HAS_QUEUED(
        "NOT urgent") "," HAS_QUEUED("urgent") ","
                                               "coalesce(started_by, (SELECT owner_id FROM lab "
                                               "WHERE id = lab_id)) "
                                               "FROM tournament t WHERE state = 'running'";

static void feed_free(void *data)
{
    Feed *feed = data;
    scg_lane_free(feed->lanes[false]);
    scg_lane_free(feed->lanes[true]);
    g_free(feed);
}

static GHashTable *new_feeds(void)
{
    return g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, feed_free);
}

ScgSupply *scg_supply_new(ScgDb *db, ScgStreams *streams, const ScgRelay *relay,
                          const ScgAccounting *accounting)
{
    ScgSupply *supply = g_new(ScgSupply, 1);
    *supply = (ScgSupply){db, streams, relay, accounting, new_feeds()};
    return supply;
}

void scg_supply_free(ScgSupply *supply)
{
    g_hash_table_unref(supply->feeds);
    g_free(supply);
}

static Feed *open_feed(ScgSupply *supply, gint64 id, gint64 starter, GError **error)
{
    g_autoptr(ScgTournament) tournament = scg_tournament_load(supply->db, id, error);
    if (tournament == NULL)
        return NULL;
    Feed *feed = g_new(Feed, 1);
    *feed = (Feed){.tournament_id = id,
                   .settles = scg_format_settles(tournament->plan->format),
                   .needs = tournament->needs};
    for (int urgent = 0; urgent < 2; urgent++)
        feed->lanes[urgent] = scg_lane_new(supply->db, supply->streams, tournament,
                                           (ScgShareId){starter, id, urgent});
    return feed;
}

bool scg_supply_survey(ScgSupply *supply, GError **error)
{
    g_autoptr(PGresult) rows = scg_db_query(scg_db_keyed(supply->db), SURVEY, SCG_NO_ARGS, error);
    if (rows == NULL)
        return false;
    g_autoptr(GHashTable) before = supply->feeds;
    supply->feeds = new_feeds();
    bool complete = true;
    for (int row = 0; row < PQntuples(rows); row++) {
        gint64 id = scg_db_int(rows, row, 0);
        bool queued[2] = {scg_db_bool(rows, row, 2), scg_db_bool(rows, row, 3)};
        Feed *feed = NULL;
        if (!g_hash_table_steal_extended(before, &id, NULL, (void **)&feed) &&
            (queued[false] || queued[true])) {
            feed = open_feed(supply, id, scg_db_int(rows, row, 4), complete ? error : NULL);
            complete = complete && feed != NULL;
        }
        if (feed == NULL)
            continue;
        g_hash_table_insert(supply->feeds, &feed->tournament_id, feed);
        for (int urgent = 0; urgent < 2; urgent++)
            if (queued[urgent])
                scg_lane_wake(feed->lanes[urgent], scg_db_int(rows, row, 1));
    }
    return complete;
}

static GPtrArray *lanes_to_take_from(const ScgSupply *supply, bool can_settle)
{
    GPtrArray *lanes = g_ptr_array_new();
    GHashTableIter each;
    g_hash_table_iter_init(&each, supply->feeds);
    for (void *data = NULL; g_hash_table_iter_next(&each, NULL, &data);) {
        const Feed *feed = data;
        for (int urgent = 0; urgent < 2; urgent++) {
            ScgLane *lane = feed->lanes[urgent];
            if (scg_lane_is_awake(lane) && (can_settle || !feed->settles) &&
                scg_relay_serves(supply->relay, feed->needs) &&
                !scg_accounting_is_full(supply->accounting, scg_lane_share(lane).account))
                g_ptr_array_add(lanes, lane);
        }
    }
    return lanes;
}

bool scg_supply_take(ScgSupply *supply, const ScgWorkforce *workforce, guint room, GPtrArray *jobs,
                     GError **error)
{
    g_autoptr(GPtrArray) lanes =
        lanes_to_take_from(supply, scg_workforce_census(workforce).settlers > 0);
    for (guint i = 0; i < lanes->len; i++) {
        ScgLane *lane = lanes->pdata[i];
        guint enough = jobs->len + scg_workforce_wanted(workforce, scg_lane_share(lane),
                                                        (room + lanes->len - 1) / lanes->len);
        while (jobs->len < enough && scg_lane_is_awake(lane))
            if (!scg_lane_take(lane, enough - jobs->len, jobs, error))
                return false;
    }
    return true;
}

bool scg_supply_apply(ScgSupply *supply, ScgEntryAction action, GError **error)
{
    g_autoptr(GList) feeds = g_hash_table_get_values(supply->feeds);
    for (const GList *each = feeds; each != NULL; each = each->next) {
        const Feed *feed = each->data;
        if (!scg_lane_apply(feed->lanes[true], action, error) ||
            !scg_lane_apply(feed->lanes[false], action, error))
            return false;
    }
    return true;
}

bool scg_supply_let_go(ScgSupply *supply, ScgEntryAction action, const GPtrArray *jobs,
                       GError **error)
{
    const ScgJob *first = jobs->pdata[0];
    const Feed *feed = g_hash_table_lookup(supply->feeds, &first->tournament->id);
    if (feed == NULL)
        return true; /* the tournament has ended, and its streams will expire */
    bool done = scg_lane_let_go(feed->lanes[true], action, jobs, error);
    return scg_lane_let_go(feed->lanes[false], action, jobs, done ? error : NULL) && done;
}

bool scg_supply_cancel(ScgSupply *supply, ScgJob *job, GError **error)
{
    const Feed *feed = g_hash_table_lookup(supply->feeds, &job->tournament->id);
    if (feed != NULL)
        scg_lane_forget_loaded(feed->lanes[job->share.urgent]);
    g_autoptr(GPtrArray) jobs = g_ptr_array_new();
    g_ptr_array_add(jobs, job);
    return scg_supply_let_go(supply, SCG_ENTRY_ACKNOWLEDGE, jobs, error);
}
