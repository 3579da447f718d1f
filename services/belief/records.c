#include "belief/records.h"

#include "store/columns.h"

#include <math.h>

void scg_records_clear(ScgRecords *records)
{
    scg_ladder_free(records->ladder);
    scg_order_free(records->order);
    g_free(records->bundle);
    *records = (ScgRecords){0};
}

size_t scg_records_bytes(const ScgRecords *records)
{
    enum { RUNG_BYTES = 128 };
    if (records->order == NULL)
        return 0;
    return scg_order_bytes(records->order) +
           scg_ladder_length(records->ladder) * (size_t)RUNG_BYTES;
}

/* Adds the claims of `held` that the ladder lacks. Only these need their parameters read. */
static bool climb(ScgRecords *records, ScgDb *db, const PGresult *held, GError **error)
{
    g_autoptr(GString) ids = g_string_new(NULL);
    for (int row = (int)scg_ladder_length(records->ladder); row < PQntuples(held); row++)
        scg_array_add_text(ids, scg_db_text(held, row, 0));
    g_autoptr(PGresult) claims =
        scg_db_query(db,
                     "SELECT id, family, params FROM unnest($1::uuid[]) WITH ORDINALITY u (id, n) "
                     "JOIN claim USING (id) ORDER BY n",
                     SCG_ARGS(scg_array_text(ids)), error);
    for (int row = 0; claims != NULL && row < PQntuples(claims); row++) {
        ScgOrdered claim;
        if (!scg_order_read(records->order, scg_db_text(claims, row, 1),
                            scg_db_text(claims, row, 2), &claim, error))
            return false;
        scg_ladder_add(records->ladder, scg_db_text(claims, row, 0), claim);
    }
    return claims != NULL;
}

static bool store(const ScgLadder *ladder, ScgDb *db, gint64 lab_id, GError **error)
{
    static const char sql[] =
        "WITH gone AS (DELETE FROM ascent WHERE lab_id = $1 AND claim_id <> ALL ($2::uuid[])) "
        "INSERT INTO ascent AS a (lab_id, claim_id, distance, stands) "
        "SELECT $1, * FROM unnest($2::uuid[], $3::float8[], $4::boolean[]) "
        "ON CONFLICT (claim_id) DO UPDATE SET distance = excluded.distance, stands = "
        "excluded.stands "
        "WHERE (a.distance, a.stands) IS DISTINCT FROM (excluded.distance, excluded.stands)";
    g_auto(ScgColumns) rungs = {0};
    for (guint i = 0; i < scg_ladder_length(ladder); i++) {
        ScgRung rung = scg_ladder_at(ladder, i);
        if (rung.was_record)
            scg_columns_add_row(&rungs,
                                SCG_ARGS(rung.claim_id,
                                         isnan(rung.distance) ? NULL : SCG_REAL(rung.distance),
                                         SCG_INT(rung.stands)));
    }
    if (scg_columns_are_empty(&rungs))
        return scg_db_run(db, "DELETE FROM ascent WHERE lab_id = $1", SCG_ARGS(SCG_INT(lab_id)),
                          error);
    return scg_columns_run_after(db, sql, lab_id, &rungs, error);
}

bool scg_records_update(ScgRecords *records, ScgDb *db, gint64 lab_id, const char *bundle,
                        GError **error)
{
    static const char sql[] =
        "SELECT claim_id FROM feat f WHERE lab_id = $1 AND kind = 'support'"
        "  AND (SELECT held_verdict(status) FROM belief WHERE claim_id = f.claim_id)"
        "  AND (SELECT family FROM claim WHERE id = f.claim_id)"
        "      = ANY (ARRAY(SELECT family FROM optimisation_family WHERE lab_id = $1)) "
        "ORDER BY played_at, game_id";
    bool fresh = g_strcmp0(records->bundle, bundle) != 0;
    if (fresh) {
        scg_records_clear(records);
        records->order = scg_order_open(db, bundle, error);
        if (records->order == NULL)
            return false;
        records->bundle = g_strdup(bundle);
        records->ladder = scg_ladder_new();
    }
    g_autoptr(PGresult) held = scg_db_query(db, sql, SCG_ARGS(SCG_INT(lab_id)), error);
    if (held == NULL)
        return false;
    guint before = scg_ladder_length(records->ladder), now = (guint)PQntuples(held), same = 0;
    while (same < MIN(before, now) && g_str_equal(scg_ladder_at(records->ladder, same).claim_id,
                                                  scg_db_text(held, (int)same, 0)))
        same++;
    if (!fresh && same == before && same == now)
        return true;
    scg_ladder_cut(records->ladder, same);
    return climb(records, db, held, error) && store(records->ladder, db, lab_id, error);
}
