#include "matcher/supply.h"

/* A running tournament. */
typedef struct {
    ScgTournament *tournament;
    guint round;
    gint64 changes;    /* the lab's, at the last survey */
    GArray *out;       /* the ids of this round's matches that this matcher has taken */
    bool dry;          /* the stream had nothing more; the next survey tries again */
    guint64 served_at; /* on the count of takes */
} Feed;

struct ScgSupply {
    ScgDb *db;
    ScgStreams *streams;
    GHashTable *feeds; /* by tournament id */
    guint64 takes;
};

static void feed_free(void *data)
{
    Feed *feed = data;
    scg_tournament_unref(feed->tournament);
    g_array_unref(feed->out);
    g_free(feed);
}

static ScgStreamName stream_of(const Feed *feed)
{
    return (ScgStreamName){feed->tournament->id, feed->round};
}

static GHashTable *new_feeds(void)
{
    return g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, feed_free);
}

ScgSupply *scg_supply_new(ScgDb *db, ScgStreams *streams)
{
    ScgSupply *supply = g_new(ScgSupply, 1);
    *supply = (ScgSupply){.db = db, .streams = streams, .feeds = new_feeds()};
    return supply;
}

void scg_supply_free(ScgSupply *supply)
{
    g_hash_table_unref(supply->feeds);
    g_free(supply);
}

static Feed *open_feed(ScgSupply *supply, gint64 id, GError **error)
{
    ScgTournament *tournament = scg_tournament_load(supply->db, id, error);
    if (tournament == NULL)
        return NULL;
    Feed *feed = g_new0(Feed, 1);
    feed->tournament = tournament;
    feed->out = g_array_new(false, false, sizeof(gint64));
    return feed;
}

static bool stock(ScgSupply *supply, Feed *feed, guint round, GError **error)
{
    if (round != feed->round)
        g_array_set_size(feed->out, 0);
    feed->round = round;
    feed->dry = false;
    bool exists = false;
    if (!scg_stream_touch(supply->streams, stream_of(feed), &exists, error))
        return false;
    if (exists)
        return true;
    g_autoptr(GArray) matches = scg_tournament_queued(supply->db, feed->tournament, round, error);
    return matches != NULL && scg_stream_fill(supply->streams, stream_of(feed), matches, error);
}

bool scg_supply_survey(ScgSupply *supply, GError **error)
{
    g_autoptr(PGresult) rows =
        scg_db_query(supply->db,
                     "SELECT id, round, (SELECT changes FROM lab_head WHERE lab_id = t.lab_id) "
                     "FROM tournament t WHERE state = 'running'",
                     SCG_NO_ARGS, error);
    if (rows == NULL)
        return false;
    g_autoptr(GHashTable) before = supply->feeds;
    supply->feeds = new_feeds();
    bool complete = true;
    for (int row = 0; row < PQntuples(rows); row++) {
        GError **first_error = complete ? error : NULL;
        gint64 id = scg_db_int(rows, row, 0);
        void *found = NULL;
        Feed *feed = g_hash_table_steal_extended(before, &id, NULL, &found)
                         ? found
                         : open_feed(supply, id, first_error);
        if (feed != NULL) {
            feed->changes = scg_db_int(rows, row, 2);
            g_hash_table_insert(supply->feeds, &feed->tournament->id, feed);
        }
        if (feed == NULL || !stock(supply, feed, (guint)scg_db_int(rows, row, 1), first_error))
            complete = false;
    }
    return complete;
}

static bool find_out(const Feed *feed, gint64 match_id, guint *index)
{
    for (*index = 0; *index < feed->out->len; ++*index)
        if (g_array_index(feed->out, gint64, *index) == match_id)
            return true;
    return false;
}

/* Counting what is out, and not what was taken, keeps a lab of slow matches from filling every
 * slot. `contested` tells whether another feed could have been chosen. */
static Feed *choose_feed(const ScgSupply *supply, bool *contested)
{
    g_autoptr(GList) feeds = g_hash_table_get_values(supply->feeds);
    g_autoptr(GHashTable) out_by_lab = g_hash_table_new(NULL, NULL);
    for (const GList *each = feeds; each != NULL; each = each->next) {
        const Feed *feed = each->data;
        void *lab = GSIZE_TO_POINTER(feed->tournament->lab_id);
        guint out = GPOINTER_TO_UINT(g_hash_table_lookup(out_by_lab, lab)) + feed->out->len;
        g_hash_table_insert(out_by_lab, lab, GUINT_TO_POINTER(out));
    }
    Feed *chosen = NULL;
    guint fewest = G_MAXUINT;
    for (const GList *each = feeds; each != NULL; each = each->next) {
        Feed *feed = each->data;
        if (feed->dry)
            continue;
        *contested = chosen != NULL;
        guint out = GPOINTER_TO_UINT(
            g_hash_table_lookup(out_by_lab, GSIZE_TO_POINTER(feed->tournament->lab_id)));
        if (chosen == NULL || out < fewest ||
            (out == fewest && feed->served_at < chosen->served_at)) {
            chosen = feed;
            fewest = out;
        }
    }
    return chosen;
}

static bool take_from(ScgSupply *supply, Feed *feed, guint most, GPtrArray *jobs, GError **error)
{
    feed->served_at = ++supply->takes;
    g_autoptr(GArray) matches = scg_stream_take(supply->streams, stream_of(feed), most, error);
    feed->dry = matches == NULL || matches->len < most;
    if (matches == NULL)
        return false;
    for (guint i = 0; i < matches->len; i++) {
        const ScgMatch *match = &g_array_index(matches, ScgMatch, i);
        guint index = 0;
        /* A stream that was filled again also has the matches that are out. */
        if (find_out(feed, match->id, &index) ||
            MAX(match->places[0], match->places[1]) >= feed->tournament->entrant_count)
            continue;
        g_array_append_val(feed->out, match->id);
        g_ptr_array_add(jobs, scg_job_new_match(feed->tournament, match, feed->changes));
    }
    return true;
}

bool scg_supply_take(ScgSupply *supply, guint most, GPtrArray *jobs, GError **error)
{
    while (jobs->len < most) {
        bool contested = false;
        Feed *feed = choose_feed(supply, &contested);
        if (feed == NULL)
            break;
        if (!take_from(supply, feed, contested ? 1 : most - jobs->len, jobs, error))
            return false;
    }
    return true;
}

bool scg_supply_apply(ScgSupply *supply, ScgEntryAction action, GError **error)
{
    g_autoptr(GList) feeds = g_hash_table_get_values(supply->feeds);
    for (const GList *each = feeds; each != NULL; each = each->next) {
        const Feed *feed = each->data;
        if (!scg_stream_apply(supply->streams, stream_of(feed), action, feed->out, error))
            return false;
    }
    return true;
}

bool scg_supply_acknowledge(ScgSupply *supply, const GPtrArray *jobs, GError **error)
{
    const ScgJob *first = jobs->pdata[0];
    Feed *feed = g_hash_table_lookup(supply->feeds, &first->tournament->id);
    g_autoptr(GArray) ids = g_array_new(false, false, sizeof(gint64));
    /* Only the latest round's stream matters: a match of an earlier one was a repeat. */
    ScgStreamName name = {first->tournament->id, 0};
    for (guint i = 0; i < jobs->len; i++) {
        const ScgMatch *match = &((const ScgJob *)jobs->pdata[i])->match;
        guint index = 0;
        if (feed != NULL && find_out(feed, match->id, &index))
            g_array_remove_index_fast(feed->out, index);
        g_array_append_val(ids, match->id);
        name.round = MAX(name.round, match->round);
    }
    return scg_stream_apply(supply->streams, name, SCG_ENTRY_ACKNOWLEDGE, ids, error);
}
