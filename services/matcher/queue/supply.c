#include "matcher/queue/supply.h"

#include "matcher/live/parking.h"

/* How many queued matches a stream is topped up to, and how many are read ahead of their turn. */
enum { WINDOW = 2048, READ_AHEAD = 128 };

/* One of a tournament's two streams, and the jobs that are made of its entries. */
typedef struct {
    ScgDb *db;
    ScgDb *knowledge_db; /* not keyed: loading knowledge joins whole tables */
    ScgStreams *streams;
    ScgTournament *tournament;
    ScgStreamName name;
    ScgShareId share;
    gint64 changes;
    bool dry;       /* the stream had no more to give */
    bool has_news;  /* PostgreSQL may have matches that the stream lacks */
    GArray *listed; /* the entries of the last topping up */
    GArray *loaded; /* of ScgMatchRow; NULL until some are needed */
    ScgLabKnowledge *knowledge;
    GArray *taken; /* the entries that are out: not yet acknowledged or released */
} Queue;

/* A running tournament that has had queued matches. */
typedef struct {
    gint64 tournament_id;
    bool settles;
    char *const *needs; /* its queues keep these alive */
    Queue *queues[2];   /* by whether it is the urgent one */
} Feed;

struct ScgSupply {
    ScgDb *db;
    ScgStreams *streams;
    const ScgRelay *relay;
    const ScgAccounting *accounting;
    GHashTable *feeds; /* by tournament id */
};

static const char SURVEY[] =
    "SELECT id, (SELECT changes FROM lab_head WHERE lab_id = t.lab_id),"
    "    (SELECT true FROM match WHERE tournament_id = t.id AND state = 'queued' AND NOT urgent"
    "     ORDER BY id LIMIT 1),"
    "    (SELECT true FROM match WHERE tournament_id = t.id AND state = 'queued' AND urgent"
    "     ORDER BY id LIMIT 1),"
    "    coalesce(started_by, (SELECT owner_id FROM lab WHERE id = lab_id)) "
    "FROM tournament t WHERE state = 'running'";

static GArray *new_entries(void)
{
    return g_array_new(false, false, sizeof(ScgStreamEntry));
}

/* Borrows `db` and `streams`. */
static Queue *queue_new(ScgDb *db, ScgStreams *streams, ScgTournament *tournament, ScgShareId share)
{
    Queue *queue = g_new(Queue, 1);
    *queue = (Queue){.db = scg_db_keyed(db),
                     .knowledge_db = db,
                     .streams = streams,
                     .tournament = scg_tournament_ref(tournament),
                     .name = {tournament->id, share.urgent},
                     .share = share,
                     .dry = true,
                     .listed = new_entries(),
                     .taken = new_entries()};
    return queue;
}

/* Drops the matches that were read ahead, which may have been cancelled since. */
static void queue_forget_loaded(Queue *queue)
{
    g_clear_pointer(&queue->loaded, g_array_unref);
    g_clear_pointer(&queue->knowledge, scg_lab_knowledge_unref);
}

static void queue_free(Queue *queue)
{
    queue_forget_loaded(queue);
    scg_tournament_unref(queue->tournament);
    g_array_unref(queue->listed);
    g_array_unref(queue->taken);
    g_free(queue);
}

/* PostgreSQL has queued matches for this queue, and the lab's head is at `changes`. */
static void queue_wake(Queue *queue, gint64 changes)
{
    queue->has_news = true;
    queue->changes = changes;
}

/* Whether taking could give anything. */
static bool queue_is_awake(const Queue *queue)
{
    return !queue->dry || queue->has_news;
}

static bool top_up(Queue *queue, GError **error)
{
    queue->has_news = false;
    g_autoptr(PGresult) rows = scg_db_query(
        queue->db,
        "SELECT id, step FROM match WHERE tournament_id = $1 AND urgent = $2 AND state = 'queued' "
        "ORDER BY id LIMIT $3",
        SCG_ARGS(SCG_INT(queue->name.tournament_id), SCG_INT(queue->name.urgent), SCG_INT(WINDOW)),
        error);
    g_array_set_size(queue->listed, 0);
    for (int row = 0; row < PQntuples(rows); row++) {
        ScgStreamEntry entry = {scg_db_int(rows, row, 0), (guint)scg_db_int(rows, row, 1)};
        g_array_append_val(queue->listed, entry);
    }
    return rows != NULL &&
           scg_stream_apply(queue->streams, queue->name, SCG_ENTRY_ADD, queue->listed, error);
}

static const ScgMatchRow *find_loaded(const Queue *queue, gint64 id)
{
    for (guint i = 0; queue->loaded != NULL && i < queue->loaded->len; i++)
        if (g_array_index(queue->loaded, ScgMatchRow, i).id == id)
            return &g_array_index(queue->loaded, ScgMatchRow, i);
    return NULL;
}

/* Loads the matches of `entries` if any is not at hand, and with them those that come next. */
static bool load(Queue *queue, const GArray *entries, GError **error)
{
    g_autoptr(GArray) ids = g_array_new(false, false, sizeof(gint64));
    gint64 last = 0;
    bool at_hand = true;
    for (guint i = 0; i < entries->len; i++) {
        gint64 id = g_array_index(entries, ScgStreamEntry, i).match_id;
        g_array_append_val(ids, id);
        last = MAX(last, id);
        at_hand = at_hand && find_loaded(queue, id) != NULL;
    }
    if (at_hand)
        return true;
    for (guint i = 0; i < queue->listed->len && ids->len < READ_AHEAD; i++)
        if (g_array_index(queue->listed, ScgStreamEntry, i).match_id > last)
            g_array_append_val(ids, g_array_index(queue->listed, ScgStreamEntry, i).match_id);
    queue_forget_loaded(queue);
    if (queue->tournament->has_knowledge) {
        queue->knowledge =
            scg_lab_knowledge_load(queue->knowledge_db, queue->tournament->lab_id, error);
        if (queue->knowledge == NULL)
            return false;
    }
    queue->loaded = scg_match_rows_load(queue->db, queue->tournament, ids, error);
    return queue->loaded != NULL;
}

static bool find_taken(const Queue *queue, ScgStreamEntry entry, guint *index)
{
    for (*index = 0; *index < queue->taken->len; ++*index) {
        ScgStreamEntry out = g_array_index(queue->taken, ScgStreamEntry, *index);
        if (out.match_id == entry.match_id && out.step == entry.step)
            return true;
    }
    return false;
}

static ScgJob *new_job(const Queue *queue, const ScgMatchRow *match, guint step)
{
    ScgJob *job = g_new0(ScgJob, 1);
    job->tournament = scg_tournament_ref(queue->tournament);
    job->match = scg_match_row_copy(match);
    job->step = step;
    job->share = queue->share;
    job->changes = queue->changes;
    job->knowledge = queue->knowledge != NULL ? scg_lab_knowledge_ref(queue->knowledge) : NULL;
    return job;
}

/* As scg_parking_load, for the entries that are past their first step. */
static GHashTable *load_resumptions(const Queue *queue, const GArray *entries, GError **error)
{
    g_autoptr(GArray) ids = g_array_new(false, false, sizeof(gint64));
    for (guint i = 0; i < entries->len; i++)
        if (g_array_index(entries, ScgStreamEntry, i).step > 0)
            g_array_append_val(ids, g_array_index(entries, ScgStreamEntry, i).match_id);
    return ids->len > 0 ? scg_parking_load(queue->db, ids, error) : g_hash_table_new(NULL, NULL);
}

static bool make_jobs(Queue *queue, const GArray *entries, GPtrArray *jobs, GError **error)
{
    g_autoptr(GHashTable) resumptions = load_resumptions(queue, entries, error);
    if (resumptions == NULL)
        return false;
    g_autoptr(GArray) over = new_entries();
    for (guint i = 0; i < entries->len; i++) {
        ScgStreamEntry entry = g_array_index(entries, ScgStreamEntry, i);
        const ScgMatchRow *match = find_loaded(queue, entry.match_id);
        guint index = 0;
        /* A stream that Redis lost is filled again also with the matches that are out. */
        if (find_taken(queue, entry, &index))
            continue;
        void *resumption = NULL;
        if (match == NULL ||
            (entry.step > 0 &&
             !g_hash_table_steal_extended(resumptions, &entry.match_id, NULL, &resumption))) {
            g_array_append_val(over, entry);
            continue;
        }
        ScgJob *job = new_job(queue, match, entry.step);
        job->resumption = resumption;
        g_array_append_val(queue->taken, entry);
        g_ptr_array_add(jobs, job);
    }
    return scg_stream_apply(queue->streams, queue->name, SCG_ENTRY_ACKNOWLEDGE, over, error);
}

static bool take(Queue *queue, guint most, GPtrArray *jobs, GError **error)
{
    if (queue->dry && !top_up(queue, error))
        return false;
    g_autoptr(GArray) entries = scg_stream_take(queue->streams, queue->name, most, error);
    if (entries == NULL)
        return false;
    queue->dry = entries->len < most;
    /* A full window means that PostgreSQL has more: top up again while entries keep coming. */
    queue->has_news |= queue->listed->len == WINDOW && entries->len > 0;
    return load(queue, entries, error) && make_jobs(queue, entries, jobs, error);
}

/* Adds at most `most` jobs to `jobs`. After an error the queue sleeps until it is woken. */
static bool queue_take(Queue *queue, guint most, GPtrArray *jobs, GError **error)
{
    if (take(queue, most, jobs, error))
        return true;
    queue->dry = true;
    queue->has_news = false;
    return false;
}

/* Renews or releases all that are out: taken, and not yet let go. */
static bool queue_apply(Queue *queue, ScgEntryAction action, GError **error)
{
    return scg_stream_apply(queue->streams, queue->name, action, queue->taken, error);
}

/* Acknowledges or releases those of `jobs` that it gave. They are no longer out, even after an
 * error. */
static bool queue_let_go(Queue *queue, ScgEntryAction action, const GPtrArray *jobs, GError **error)
{
    g_autoptr(GArray) entries = new_entries();
    for (guint i = 0; i < jobs->len; i++) {
        const ScgJob *job = jobs->pdata[i];
        ScgStreamEntry entry = {job->match.id, job->step};
        guint index = 0;
        if (job->share.urgent == queue->name.urgent && find_taken(queue, entry, &index)) {
            g_array_remove_index_fast(queue->taken, index);
            g_array_append_val(entries, entry);
        }
    }
    return scg_stream_apply(queue->streams, queue->name, action, entries, error);
}

static void feed_free(void *data)
{
    Feed *feed = data;
    queue_free(feed->queues[false]);
    queue_free(feed->queues[true]);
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
        feed->queues[urgent] =
            queue_new(supply->db, supply->streams, tournament, (ScgShareId){starter, id, urgent});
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
                queue_wake(feed->queues[urgent], scg_db_int(rows, row, 1));
    }
    return complete;
}

static GPtrArray *queues_to_take_from(const ScgSupply *supply, bool can_settle)
{
    GPtrArray *queues = g_ptr_array_new();
    GHashTableIter each;
    g_hash_table_iter_init(&each, supply->feeds);
    for (void *data = NULL; g_hash_table_iter_next(&each, NULL, &data);) {
        const Feed *feed = data;
        for (int urgent = 0; urgent < 2; urgent++) {
            Queue *queue = feed->queues[urgent];
            if (queue_is_awake(queue) && (can_settle || !feed->settles) &&
                scg_relay_serves(supply->relay, feed->needs) &&
                !scg_accounting_is_full(supply->accounting, queue->share.account))
                g_ptr_array_add(queues, queue);
        }
    }
    return queues;
}

bool scg_supply_take(ScgSupply *supply, const ScgWorkforce *workforce, guint room, GPtrArray *jobs,
                     GError **error)
{
    g_autoptr(GPtrArray) queues =
        queues_to_take_from(supply, scg_workforce_census(workforce).settlers > 0);
    for (guint i = 0; i < queues->len; i++) {
        Queue *queue = queues->pdata[i];
        guint enough = jobs->len + scg_workforce_wanted(workforce, queue->share,
                                                        (room + queues->len - 1) / queues->len);
        while (jobs->len < enough && queue_is_awake(queue))
            if (!queue_take(queue, enough - jobs->len, jobs, error))
                return false;
    }
    return true;
}

bool scg_supply_apply(ScgSupply *supply, ScgEntryAction action, GError **error)
{
    g_autoptr(GList) feeds = g_hash_table_get_values(supply->feeds);
    for (const GList *each = feeds; each != NULL; each = each->next) {
        const Feed *feed = each->data;
        if (!queue_apply(feed->queues[true], action, error) ||
            !queue_apply(feed->queues[false], action, error))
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
    bool done = queue_let_go(feed->queues[true], action, jobs, error);
    return queue_let_go(feed->queues[false], action, jobs, done ? error : NULL) && done;
}

bool scg_supply_cancel(ScgSupply *supply, ScgJob *job, GError **error)
{
    const Feed *feed = g_hash_table_lookup(supply->feeds, &job->tournament->id);
    if (feed != NULL)
        queue_forget_loaded(feed->queues[job->share.urgent]);
    g_autoptr(GPtrArray) jobs = g_ptr_array_new();
    g_ptr_array_add(jobs, job);
    return scg_supply_let_go(supply, SCG_ENTRY_ACKNOWLEDGE, jobs, error);
}
