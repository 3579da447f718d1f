#include "matcher/queue/lane.h"

#include "matcher/live/parking.h"

/* How many queued matches a stream is topped up to, and how many are read ahead of their turn. */
enum { WINDOW = 2048, READ_AHEAD = 128 };

struct ScgLane {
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
    GArray *out;
};

static GArray *new_entries(void)
{
    return g_array_new(false, false, sizeof(ScgStreamEntry));
}

ScgLane *scg_lane_new(ScgDb *db, ScgStreams *streams, ScgTournament *tournament, ScgShareId share)
{
    ScgLane *lane = g_new(ScgLane, 1);
    *lane = (ScgLane){.db = scg_db_keyed(db),
                      .knowledge_db = db,
                      .streams = streams,
                      .tournament = scg_tournament_ref(tournament),
                      .name = {tournament->id, share.urgent},
                      .share = share,
                      .dry = true,
                      .listed = new_entries(),
                      .out = new_entries()};
    return lane;
}

void scg_lane_forget_loaded(ScgLane *lane)
{
    g_clear_pointer(&lane->loaded, g_array_unref);
    g_clear_pointer(&lane->knowledge, scg_lab_knowledge_unref);
}

void scg_lane_free(ScgLane *lane)
{
    scg_lane_forget_loaded(lane);
    scg_tournament_unref(lane->tournament);
    g_array_unref(lane->listed);
    g_array_unref(lane->out);
    g_free(lane);
}

void scg_lane_wake(ScgLane *lane, gint64 changes)
{
    lane->has_news = true;
    lane->changes = changes;
}

bool scg_lane_is_awake(const ScgLane *lane)
{
    return !lane->dry || lane->has_news;
}

ScgShareId scg_lane_share(const ScgLane *lane)
{
    return lane->share;
}

static bool top_up(ScgLane *lane, GError **error)
{
    lane->has_news = false;
    g_autoptr(PGresult) rows = scg_db_query(
        lane->db,
        "SELECT id, step FROM match WHERE tournament_id = $1 AND urgent = $2 AND state = 'queued' "
        "ORDER BY id LIMIT $3",
        SCG_ARGS(SCG_INT(lane->name.tournament_id), SCG_INT(lane->name.urgent), SCG_INT(WINDOW)),
        error);
    g_array_set_size(lane->listed, 0);
    for (int row = 0; row < PQntuples(rows); row++) {
        ScgStreamEntry entry = {scg_db_int(rows, row, 0), (guint)scg_db_int(rows, row, 1)};
        g_array_append_val(lane->listed, entry);
    }
    return rows != NULL &&
           scg_stream_apply(lane->streams, lane->name, SCG_ENTRY_ADD, lane->listed, error);
}

static const ScgMatchRow *find_loaded(const ScgLane *lane, gint64 id)
{
    for (guint i = 0; lane->loaded != NULL && i < lane->loaded->len; i++)
        if (g_array_index(lane->loaded, ScgMatchRow, i).id == id)
            return &g_array_index(lane->loaded, ScgMatchRow, i);
    return NULL;
}

/* Loads the matches of `entries` if any is not at hand, and with them those that come next. */
static bool load(ScgLane *lane, const GArray *entries, GError **error)
{
    g_autoptr(GArray) ids = g_array_new(false, false, sizeof(gint64));
    gint64 last = 0;
    bool at_hand = true;
    for (guint i = 0; i < entries->len; i++) {
        gint64 id = g_array_index(entries, ScgStreamEntry, i).match_id;
        g_array_append_val(ids, id);
        last = MAX(last, id);
        at_hand = at_hand && find_loaded(lane, id) != NULL;
    }
    if (at_hand)
        return true;
    for (guint i = 0; i < lane->listed->len && ids->len < READ_AHEAD; i++)
        if (g_array_index(lane->listed, ScgStreamEntry, i).match_id > last)
            g_array_append_val(ids, g_array_index(lane->listed, ScgStreamEntry, i).match_id);
    scg_lane_forget_loaded(lane);
    if (lane->tournament->has_knowledge) {
        lane->knowledge =
            scg_lab_knowledge_load(lane->knowledge_db, lane->tournament->lab_id, error);
        if (lane->knowledge == NULL)
            return false;
    }
    lane->loaded = scg_match_rows_load(lane->db, lane->tournament, ids, error);
    return lane->loaded != NULL;
}

static bool find_out(const ScgLane *lane, ScgStreamEntry entry, guint *index)
{
    for (*index = 0; *index < lane->out->len; ++*index) {
        ScgStreamEntry out = g_array_index(lane->out, ScgStreamEntry, *index);
        if (out.match_id == entry.match_id && out.step == entry.step)
            return true;
    }
    return false;
}

static ScgJob *new_job(const ScgLane *lane, const ScgMatchRow *match, guint step)
{
    ScgJob *job = g_new0(ScgJob, 1);
    job->tournament = scg_tournament_ref(lane->tournament);
    job->match = scg_match_row_copy(match);
    job->step = step;
    job->share = lane->share;
    job->changes = lane->changes;
    job->knowledge = lane->knowledge != NULL ? scg_lab_knowledge_ref(lane->knowledge) : NULL;
    return job;
}

/* As scg_parking_load, for the entries that are past their first step. */
static GHashTable *load_resumptions(const ScgLane *lane, const GArray *entries, GError **error)
{
    g_autoptr(GArray) ids = g_array_new(false, false, sizeof(gint64));
    for (guint i = 0; i < entries->len; i++)
        if (g_array_index(entries, ScgStreamEntry, i).step > 0)
            g_array_append_val(ids, g_array_index(entries, ScgStreamEntry, i).match_id);
    return ids->len > 0 ? scg_parking_load(lane->db, ids, error) : g_hash_table_new(NULL, NULL);
}

static bool make_jobs(ScgLane *lane, const GArray *entries, GPtrArray *jobs, GError **error)
{
    g_autoptr(GHashTable) resumptions = load_resumptions(lane, entries, error);
    if (resumptions == NULL)
        return false;
    g_autoptr(GArray) over = new_entries();
    for (guint i = 0; i < entries->len; i++) {
        ScgStreamEntry entry = g_array_index(entries, ScgStreamEntry, i);
        const ScgMatchRow *match = find_loaded(lane, entry.match_id);
        guint index = 0;
        /* A stream that Redis lost is filled again also with the matches that are out. */
        if (find_out(lane, entry, &index))
            continue;
        void *resumption = NULL;
        if (match == NULL ||
            (entry.step > 0 &&
             !g_hash_table_steal_extended(resumptions, &entry.match_id, NULL, &resumption))) {
            g_array_append_val(over, entry);
            continue;
        }
        ScgJob *job = new_job(lane, match, entry.step);
        job->resumption = resumption;
        g_array_append_val(lane->out, entry);
        g_ptr_array_add(jobs, job);
    }
    return scg_stream_apply(lane->streams, lane->name, SCG_ENTRY_ACKNOWLEDGE, over, error);
}

static bool take(ScgLane *lane, guint most, GPtrArray *jobs, GError **error)
{
    if (lane->dry && !top_up(lane, error))
        return false;
    g_autoptr(GArray) entries = scg_stream_take(lane->streams, lane->name, most, error);
    if (entries == NULL)
        return false;
    lane->dry = entries->len < most;
    /* There are more beyond a full window, for as long as it moves. */
    lane->has_news |= lane->listed->len == WINDOW && entries->len > 0;
    return load(lane, entries, error) && make_jobs(lane, entries, jobs, error);
}

bool scg_lane_take(ScgLane *lane, guint most, GPtrArray *jobs, GError **error)
{
    if (take(lane, most, jobs, error))
        return true;
    lane->dry = true;
    lane->has_news = false;
    return false;
}

bool scg_lane_apply(ScgLane *lane, ScgEntryAction action, GError **error)
{
    return scg_stream_apply(lane->streams, lane->name, action, lane->out, error);
}

bool scg_lane_let_go(ScgLane *lane, ScgEntryAction action, const GPtrArray *jobs, GError **error)
{
    g_autoptr(GArray) entries = new_entries();
    for (guint i = 0; i < jobs->len; i++) {
        const ScgJob *job = jobs->pdata[i];
        ScgStreamEntry entry = {job->match.id, job->step};
        guint index = 0;
        if (job->share.urgent == lane->name.urgent && find_out(lane, entry, &index)) {
            g_array_remove_index_fast(lane->out, index);
            g_array_append_val(entries, entry);
        }
    }
    return scg_stream_apply(lane->streams, lane->name, action, entries, error);
}
