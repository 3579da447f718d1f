#include "matcher/workers/briefing.h"

struct ScgBriefing {
    PGresult *rows;
    Scg__Claim *claims;
    GPtrArray *records; /* of Scg__Claim */
    GHashTable *hints;  /* arrays of parameters, by reduction */
};

/* Every job carries them, hence the limits. A hint is a row without an id. */
static const char RECORDS_AND_HINTS[] =
    "(SELECT replace(claim_id::text, '-', ''), family, params FROM record_claim WHERE lab_id = $1"
    " ORDER BY claim_id LIMIT 1000) "
    "UNION ALL "
    "(SELECT NULL, reduction, params FROM pair JOIN claim ON claim.id = source_id"
    " WHERE metalab_id = $1 AND status IN ('conflict', 'refuted') ORDER BY source_id LIMIT 100)";

static void add_hint(ScgBriefing *briefing, const Scg__Claim *source)
{
    GPtrArray *hints = g_hash_table_lookup(briefing->hints, source->family);
    if (hints == NULL) {
        hints = g_ptr_array_new();
        g_hash_table_insert(briefing->hints, source->family, hints);
    }
    g_ptr_array_add(hints, source->params);
}

ScgBriefing *scg_briefing_load(ScgDb *db, gint64 lab_id, GError **error)
{
    PGresult *rows = scg_db_query(db, RECORDS_AND_HINTS, SCG_ARGS(SCG_INT(lab_id)), error);
    if (rows == NULL)
        return NULL;
    ScgBriefing *briefing = g_atomic_rc_box_new(ScgBriefing);
    *briefing = (ScgBriefing){
        rows, g_new(Scg__Claim, PQntuples(rows)), g_ptr_array_new(),
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref)};
    for (int row = 0; row < PQntuples(rows); row++) {
        Scg__Claim *claim = &briefing->claims[row];
        scg__claim__init(claim);
        claim->id = PQgetvalue(rows, row, 0);
        claim->family = PQgetvalue(rows, row, 1);
        claim->params = PQgetvalue(rows, row, 2);
        if (PQgetisnull(rows, row, 0))
            add_hint(briefing, claim);
        else
            g_ptr_array_add(briefing->records, claim);
    }
    return briefing;
}

ScgBriefing *scg_briefing_ref(ScgBriefing *briefing)
{
    return g_atomic_rc_box_acquire(briefing);
}

static void clear(void *data)
{
    ScgBriefing *briefing = data;
    g_hash_table_unref(briefing->hints);
    g_ptr_array_unref(briefing->records);
    g_free(briefing->claims);
    PQclear(briefing->rows);
}

void scg_briefing_unref(ScgBriefing *briefing)
{
    g_atomic_rc_box_release_full(briefing, clear);
}

void scg_briefing_lend(const ScgBriefing *briefing, Scg__MatchTask *task)
{
    task->n_records = briefing->records->len;
    task->records = (Scg__Claim **)briefing->records->pdata;
    const GPtrArray *hints = g_hash_table_lookup(briefing->hints, task->encounters[0]->family);
    if (hints != NULL) {
        task->n_hints = hints->len;
        task->hints = (char **)hints->pdata;
    }
}
