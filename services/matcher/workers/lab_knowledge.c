#include "matcher/workers/lab_knowledge.h"

struct ScgLabKnowledge {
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

static void add_hint(ScgLabKnowledge *knowledge, const Scg__Claim *source)
{
    GPtrArray *hints = g_hash_table_lookup(knowledge->hints, source->family);
    if (hints == NULL) {
        hints = g_ptr_array_new();
        g_hash_table_insert(knowledge->hints, source->family, hints);
    }
    g_ptr_array_add(hints, source->params);
}

ScgLabKnowledge *scg_lab_knowledge_load(ScgDb *db, gint64 lab_id, GError **error)
{
    PGresult *rows = scg_db_query(db, RECORDS_AND_HINTS, SCG_ARGS(SCG_INT(lab_id)), error);
    if (rows == NULL)
        return NULL;
    ScgLabKnowledge *knowledge = g_atomic_rc_box_new(ScgLabKnowledge);
    *knowledge = (ScgLabKnowledge){
        rows, g_new(Scg__Claim, PQntuples(rows)), g_ptr_array_new(),
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref)};
    for (int row = 0; row < PQntuples(rows); row++) {
        Scg__Claim *claim = &knowledge->claims[row];
        scg__claim__init(claim);
        claim->id = PQgetvalue(rows, row, 0);
        claim->family = PQgetvalue(rows, row, 1);
        claim->params = PQgetvalue(rows, row, 2);
        if (PQgetisnull(rows, row, 0))
            add_hint(knowledge, claim);
        else
            g_ptr_array_add(knowledge->records, claim);
    }
    return knowledge;
}

ScgLabKnowledge *scg_lab_knowledge_ref(ScgLabKnowledge *knowledge)
{
    return g_atomic_rc_box_acquire(knowledge);
}

static void clear(void *data)
{
    ScgLabKnowledge *knowledge = data;
    g_hash_table_unref(knowledge->hints);
    g_ptr_array_unref(knowledge->records);
    g_free(knowledge->claims);
    PQclear(knowledge->rows);
}

void scg_lab_knowledge_unref(ScgLabKnowledge *knowledge)
{
    g_atomic_rc_box_release_full(knowledge, clear);
}

void scg_lab_knowledge_lend(const ScgLabKnowledge *knowledge, Scg__MatchTask *task)
{
    task->n_records = knowledge->records->len;
    task->records = (Scg__Claim **)knowledge->records->pdata;
    const GPtrArray *hints = g_hash_table_lookup(knowledge->hints, task->encounters[0]->family);
    if (hints != NULL) {
        task->n_hints = hints->len;
        task->hints = (char **)hints->pdata;
    }
}
