#include "matcher/supply.h"

/* A running tournament that has had queued matches. */
typedef struct {
    gint64 tournament_id;
    gint64 lab_id;
    char *const *needs; /* its lanes keep these alive */
    ScgLane *lanes[2];  /* by whether it is the urgent one */
    guint64 served_at;  /* on the count of takes */
} Feed;

struct ScgSupply {
    ScgDb *db;
    ScgStreams *streams;
    const ScgRelay *relay;
    GHashTable *feeds; /* by tournament id */
    guint64 takes;
};

#define HAS_QUEUED(condition)                                                                \
    "(SELECT true FROM match WHERE tournament_id = t.id AND state = 'queued' AND " condition \
    " ORDER BY id LIMIT 1)"

static const char SURVEY[] =
    "SELECT id, (SELECT changes FROM lab_head WHERE lab_id = t.lab_id)," HAS_QUEUED(
        "NOT urgent") "," HAS_QUEUED("urgent") " FROM tournament t WHERE state = 'running'";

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

ScgSupply *scg_supply_new(ScgDb *db, ScgStreams *streams, const ScgRelay *relay)
{
    ScgSupply *supply = g_new(ScgSupply, 1);
    *supply = (ScgSupply){.db = db, .streams = streams, .relay = relay, .feeds = new_feeds()};
    return supply;
}

void scg_supply_free(ScgSupply *supply)
{
    g_hash_table_unref(supply->feeds);
    g_free(supply);
}

static Feed *open_feed(ScgSupply *supply, gint64 id, GError **error)
{
    g_autoptr(ScgTournament) tournament = scg_tournament_load(supply->db, id, error);
    if (tournament == NULL)
        return NULL;
    Feed *feed = g_new(Feed, 1);
    *feed = (Feed){.tournament_id = id, .lab_id = tournament->lab_id, .needs = tournament->needs};
    for (int urgent = 0; urgent < 2; urgent++)
        feed->lanes[urgent] = scg_lane_new(supply->db, supply->streams, tournament, urgent);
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
            feed = open_feed(supply, id, complete ? error : NULL);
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

/* Counting what is running, and not what was taken, keeps a lab of slow matches from filling every
 * slot. `contested` tells whether another feed could have been chosen. */
static Feed *choose_feed(const GList *feeds, GHashTable *load, bool urgent, bool *contested)
{
    Feed *chosen = NULL;
    guint fewest = G_MAXUINT;
    for (const GList *each = feeds; each != NULL; each = each->next) {
        Feed *feed = each->data;
        if (!scg_lane_is_awake(feed->lanes[urgent]))
            continue;
        *contested = chosen != NULL;
        guint out = GPOINTER_TO_UINT(g_hash_table_lookup(load, GSIZE_TO_POINTER(feed->lab_id)));
        if (chosen == NULL || out < fewest ||
            (out == fewest && feed->served_at < chosen->served_at)) {
            chosen = feed;
            fewest = out;
        }
    }
    return chosen;
}

static GList *servable_feeds(const ScgSupply *supply)
{
    GList *feeds = NULL;
    GHashTableIter each;
    g_hash_table_iter_init(&each, supply->feeds);
    for (void *feed = NULL; g_hash_table_iter_next(&each, NULL, &feed);)
        if (scg_relay_serves(supply->relay, ((Feed *)feed)->needs))
            feeds = g_list_prepend(feeds, feed);
    return feeds;
}

bool scg_supply_take(ScgSupply *supply, guint most, GHashTable *load, GPtrArray *jobs,
                     GError **error)
{
    g_autoptr(GList) feeds = servable_feeds(supply);
    for (int urgent = true; urgent >= 0 && jobs->len < most;) {
        bool contested = false;
        Feed *feed = choose_feed(feeds, load, urgent, &contested);
        if (feed == NULL) {
            urgent--;
            continue;
        }
        feed->served_at = ++supply->takes;
        guint counted = jobs->len;
        if (!scg_lane_take(feed->lanes[urgent], contested ? 1 : most - jobs->len, jobs, error))
            return false;
        while (counted < jobs->len)
            scg_job_count(jobs->pdata[counted++], load);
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
