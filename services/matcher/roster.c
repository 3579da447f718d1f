#include "matcher/roster.h"

#include "store/columns.h"

struct ScgRoster {
    GHashTable *hellos; /* the latest envelope of each worker, by its name */
};

/* In order of id, since every matcher writes the same rows. */
static const char SAVE_WORKERS[] =
    "WITH forgotten AS (DELETE FROM worker WHERE id IN ("
    "    SELECT id FROM worker WHERE id <> ALL ($1::text[]) AND seen_at < now() - interval '1 hour'"
    "    FOR UPDATE SKIP LOCKED)) "
    "INSERT INTO worker (id, offers, host, pid, slots, games, seen_at) "
    "SELECT id, offers::text[], host, pid, slots, games, now() "
    "FROM unnest($1::text[], $2::text[], $3::text[], $4::int[], $5::int[], $6::bigint[])"
    "     heard (id, offers, host, pid, slots, games) ORDER BY id "
    "ON CONFLICT (id) DO UPDATE SET offers = excluded.offers, slots = excluded.slots,"
    "    games = greatest(worker.games, excluded.games), seen_at = now()";

ScgRoster *scg_roster_new(void)
{
    ScgRoster *roster = g_new(ScgRoster, 1);
    roster->hellos =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)scg_envelope_free);
    return roster;
}

void scg_roster_free(ScgRoster *roster)
{
    g_hash_table_unref(roster->hellos);
    g_free(roster);
}

void scg_roster_note(ScgRoster *roster, Scg__Envelope *envelope)
{
    g_hash_table_replace(roster->hellos, envelope->hello->worker, envelope);
}

bool scg_roster_save(ScgRoster *roster, ScgDb *db, GError **error)
{
    g_auto(ScgColumns) workers = scg_columns_new(6);
    g_autoptr(GList) envelopes = g_hash_table_get_values(roster->hellos);
    for (const GList *each = envelopes; each != NULL; each = each->next) {
        const Scg__Hello *hello = ((const Scg__Envelope *)each->data)->hello;
        g_autoptr(GString) offers = g_string_new(NULL);
        for (size_t i = 0; i < hello->n_offers; i++)
            scg_array_add_text(offers, hello->offers[i]);
        scg_array_add_text(workers.at[0], hello->worker);
        scg_array_add_text(workers.at[1], scg_array_text(offers));
        scg_array_add_text(workers.at[2], hello->host);
        scg_array_add_int(workers.at[3], hello->pid);
        scg_array_add_int(workers.at[4], hello->slots);
        scg_array_add_int(workers.at[5], (gint64)hello->games);
    }
    g_hash_table_remove_all(roster->hellos);
    return scg_columns_run(scg_db_keyed(db), SAVE_WORKERS, &workers, error);
}
