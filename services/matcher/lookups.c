#include "matcher/lookups.h"

#include "matcher/holdings.h"
#include "matcher/verify.h"
#include "store/blob.h"

/* Workers keep their own copies. This one spares PostgreSQL when they all ask at once. */
enum { CACHE_BYTES = 16 << 20 };

typedef struct {
    ScgHash hash;
    char *body;
    size_t size;
} CachedBlob;

typedef struct {
    GBytes *peer;
    Scg__Envelope *envelope;
} HeldQuestion;

struct ScgLookups {
    ScgDb *db;
    zsock_t *router;
    GHashTable *blobs; /* owns the CachedBlobs */
    GQueue oldest_first;
    size_t cached_bytes;
    GArray *questions;
};

static void cached_blob_free(void *data)
{
    CachedBlob *blob = data;
    g_free(blob->body);
    g_free(blob);
}

static void clear_question(void *data)
{
    HeldQuestion *question = data;
    g_bytes_unref(question->peer);
    scg_envelope_free(question->envelope);
}

ScgLookups *scg_lookups_new(ScgDb *db, zsock_t *router)
{
    ScgLookups *lookups = g_new0(ScgLookups, 1);
    lookups->db = db;
    lookups->router = router;
    lookups->blobs = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, cached_blob_free);
    lookups->questions = g_array_new(false, false, sizeof(HeldQuestion));
    g_array_set_clear_func(lookups->questions, clear_question);
    return lookups;
}

void scg_lookups_free(ScgLookups *lookups)
{
    g_array_unref(lookups->questions);
    g_queue_clear(&lookups->oldest_first);
    g_hash_table_unref(lookups->blobs);
    g_free(lookups);
}

static const CachedBlob *fetch_blob(ScgLookups *lookups, const char *hash, GError **error)
{
    CachedBlob *blob = g_hash_table_lookup(lookups->blobs, hash);
    if (blob != NULL)
        return blob;
    if (!scg_is_hex(hash, sizeof(ScgHash) - 1))
        return scg_fail_null(error, SCG_ERROR_NOT_FOUND, "not a hash");
    char *body = scg_blob_get(lookups->db, hash, error);
    if (body == NULL)
        return NULL;
    blob = g_new(CachedBlob, 1);
    *blob = (CachedBlob){.body = body, .size = strlen(body)};
    g_strlcpy(blob->hash.text, hash, sizeof blob->hash.text);
    g_hash_table_insert(lookups->blobs, blob->hash.text, blob);
    g_queue_push_tail(&lookups->oldest_first, blob);
    lookups->cached_bytes += sizeof *blob + blob->size;
    return blob;
}

static void trim_cache(ScgLookups *lookups)
{
    while (lookups->cached_bytes > CACHE_BYTES) {
        CachedBlob *blob = g_queue_pop_head(&lookups->oldest_first);
        lookups->cached_bytes -= sizeof *blob + blob->size;
        g_hash_table_remove(lookups->blobs, blob->hash.text);
    }
}

bool scg_lookups_send_blob(ScgLookups *lookups, GBytes *peer, const char *hash, GError **error)
{
    const CachedBlob *found = fetch_blob(lookups, hash, error);
    if (found == NULL && !g_error_matches(*error, SCG_ERROR, SCG_ERROR_NOT_FOUND))
        return false;
    g_clear_error(error);
    Scg__Blob blob = SCG__BLOB__INIT;
    blob.hash = (char *)hash;
    blob.missing = found == NULL;
    if (found != NULL)
        blob.body = (ProtobufCBinaryData){found->size, (guint8 *)found->body};
    Scg__Envelope envelope = SCG__ENVELOPE__INIT;
    envelope.body_case = SCG__ENVELOPE__BODY_BLOB;
    envelope.blob = &blob;
    scg_bus_send(lookups->router, peer, &envelope);
    trim_cache(lookups);
    return true;
}

void scg_lookups_ask_held(ScgLookups *lookups, GBytes *peer, Scg__Envelope *envelope)
{
    HeldQuestion question = {g_bytes_ref(peer), envelope};
    g_array_append_val(lookups->questions, question);
}

/* The positions that `holdings` has for the question, as an array of Scg__Held. A new version of an
 * avatar is asked afresh. NULL if the job is not that worker's match. */
static GArray *find_positions(ScgHoldings *holdings, const ScgWorkforce *workforce,
                              const HeldQuestion *question)
{
    const Scg__HeldRequest *request = question->envelope->held_request;
    const ScgJob *job = scg_workforce_find(workforce, question->peer, request->job);
    if (job == NULL || job->tournament == NULL)
        return NULL;
    GArray *positions = g_array_new(false, false, sizeof(Scg__Held));
    for (size_t i = 0; i < MIN(request->n_claims, SCG_MAX_ENCOUNTERS); i++) {
        if (!scg_is_hex(request->claims[i], sizeof(ScgClaimId) - 1))
            continue;
        for (guint seat = 0; seat < 2; seat++) {
            const ScgEntrant *entrant = scg_job_entrant(job, seat);
            const ScgHolding *holding =
                scg_holdings_at(holdings, request->claims[i], entrant->scholar_id);
            Scg__Held held = SCG__HELD__INIT;
            held.claim = request->claims[i];
            held.seat = seat;
            held.position = holding->position;
            if (holding->position != SCG__ROLE__ROLE_NONE &&
                holding->avatar_version == entrant->avatar_version)
                g_array_append_val(positions, held);
        }
    }
    return positions;
}

static void send_positions(zsock_t *router, const HeldQuestion *question, const GArray *positions)
{
    Scg__HeldReply reply = SCG__HELD_REPLY__INIT;
    reply.job = question->envelope->held_request->job;
    reply.withdrawn = positions == NULL;
    reply.n_positions = positions != NULL ? positions->len : 0;
    g_autofree Scg__Held **listed = g_new(Scg__Held *, reply.n_positions);
    for (size_t i = 0; i < reply.n_positions; i++)
        listed[i] = &g_array_index(positions, Scg__Held, i);
    reply.positions = listed;
    Scg__Envelope envelope = SCG__ENVELOPE__INIT;
    envelope.body_case = SCG__ENVELOPE__BODY_HELD_REPLY;
    envelope.held_reply = &reply;
    scg_bus_send(router, question->peer, &envelope);
}

bool scg_lookups_send_held(ScgLookups *lookups, const ScgWorkforce *workforce, GError **error)
{
    if (lookups->questions->len == 0)
        return true;
    const HeldQuestion *questions = &g_array_index(lookups->questions, HeldQuestion, 0);
    g_autoptr(ScgHoldings) holdings = scg_holdings_new();
    /* The first pass finds nothing, but tells `holdings` which rows to load. */
    for (guint i = 0; i < lookups->questions->len; i++) {
        GArray *nothing = find_positions(holdings, workforce, &questions[i]);
        g_clear_pointer(&nothing, g_array_unref);
    }
    bool loaded = scg_holdings_load(holdings, lookups->db, error);
    for (guint i = 0; loaded && i < lookups->questions->len; i++) {
        g_autoptr(GArray) positions = find_positions(holdings, workforce, &questions[i]);
        send_positions(lookups->router, &questions[i], positions);
    }
    g_array_set_size(lookups->questions, 0);
    return loaded;
}
