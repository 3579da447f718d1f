#include "gateway/implied.h"

#include "derived/order.h"
#include "gateway/handlers.h"
#include "gateway/visibility.h"

/* Rows of family, parameters and id. */
static GArray *read_records(ScgOrder *order, const PGresult *rows, GError **error)
{
    g_autoptr(GArray) records = g_array_new(false, true, sizeof(ScgOrdered));
    g_array_set_clear_func(records, (GDestroyNotify)scg_ordered_clear);
    g_array_set_size(records, (guint)PQntuples(rows));
    for (int row = 0; row < PQntuples(rows); row++)
        if (!scg_order_read(order, scg_db_text(rows, row, 0), scg_db_text(rows, row, 1),
                            &g_array_index(records, ScgOrdered, row), error))
            return NULL;
    return g_steal_pointer(&records);
}

/* The index of the first record that is stronger than `claim`, or -1. */
static bool find_stronger(const ScgRequest *request, const GArray *records, const ScgOrdered *claim,
                          int *found, GError **error)
{
    double distance = 0;
    *found = -1;
    for (guint i = 0; i < records->len && *found < 0; i++) {
        if (!scg_request_in_time(request, "comparing the claims with the records",
                                 "ask for a shorter page", error))
            return false;
        if (scg_ordered_beats(&g_array_index(records, ScgOrdered, i), claim, &distance))
            *found = (int)i;
    }
    return true;
}

static bool compare_asked(const ScgRequest *request, const ScgStoredLab *lab, PGresult *rows,
                          int column, const GArray *asked, GError **error)
{
    g_autoptr(PGresult) stored =
        scg_db_query(request->db,
                     "SELECT family, params, replace(claim_id::text, '-', '') FROM record_claim "
                     "WHERE lab_id = $1 AND ($2 OR claim_is_public(claim_id)) ORDER BY claim_id",
                     SCG_ARGS(SCG_INT(lab->id), SCG_OWNS_LAB(request)), error);
    if (stored == NULL || PQntuples(stored) == 0)
        return stored != NULL;
    g_autoptr(ScgOrder) order = scg_order_open(request->db, lab->bundle.text, error);
    g_autoptr(GArray) records = order == NULL ? NULL : read_records(order, stored, error);
    for (guint i = 0; records != NULL && i < asked->len; i++) {
        int row = g_array_index(asked, int, i);
        g_auto(ScgOrdered) claim = {0};
        if (!scg_order_read(order, scg_db_text(rows, row, column),
                            scg_db_text(rows, row, column + 1), &claim, error))
            return false;
        int record = -1;
        if (!find_stronger(request, records, &claim, &record, error))
            return false;
        if (record >= 0)
            PQsetvalue(rows, row, column + 2, PQgetvalue(stored, record, 2),
                       PQgetlength(stored, record, 2));
    }
    return records != NULL;
}

bool scg_fill_implied(const ScgRequest *request, const ScgStoredLab *lab, PGresult *rows,
                      int column, GError **error)
{
    g_autoptr(GArray) asked = g_array_new(false, false, sizeof(int));
    for (int row = 0; row < PQntuples(rows); row++) {
        if (scg_db_bool(rows, row, column + 2))
            g_array_append_val(asked, row);
        PQsetvalue(rows, row, column + 2, NULL, -1);
    }
    return asked->len == 0 || compare_asked(request, lab, rows, column, asked, error);
}
