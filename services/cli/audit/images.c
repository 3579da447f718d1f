/* images.c - computes the image in each meta-lab's pair again. */
#include "cli/audit/audit.h"
#include "cli/audit/kit.h"
#include "value/json.h"

enum { PAGE_ROWS = 1000 };

static const char PAIRS[] =
    "SELECT lab.name, t.bundle, reduction, replace(source_id::text, '-', ''), c.params,"
    "       replace(target_id::text, '-', '') "
    "FROM pair JOIN translation t USING (metalab_id, reduction) JOIN lab ON lab.id = metalab_id "
    "LEFT JOIN claim c ON c.id = source_id WHERE target_id IS NOT NULL ORDER BY metalab_id";

enum { METALAB, BUNDLE, REDUCTION, SOURCE, PARAMS, TARGET };

typedef struct {
    ScgAudit *audit;
    ScgKit *kit;
} Context;

static bool is_image(ScgKit *kit, const PGresult *rows, int row, GError **error)
{
    const ScgFamily *reduction = scg_kit_family(kit, scg_db_text(rows, row, BUNDLE),
                                                scg_db_text(rows, row, REDUCTION), error);
    if (reduction == NULL)
        return false;
    if (scg_reduction_source(reduction) == NULL)
        return scg_fail(error, SCG_ERROR_INVALID, "the lab has no such reduction");
    g_autoptr(ScgValue) source =
        scg_kit_claim(kit, scg_reduction_source(reduction), PQgetvalue(rows, row, PARAMS), error);
    g_autoptr(ScgValue) image =
        source != NULL ? scg_reduction_image(reduction, source, scg_kit_host(kit), error) : NULL;
    if (image == NULL)
        return false;
    const ScgFamily *target = scg_reduction_target(reduction);
    g_autofree char *text = scg_params_text(image, NULL);
    ScgClaimId id =
        scg_claim_id(scg_lab_name(scg_family_lab(target)), scg_family_name(target), text);
    return g_str_equal(id.text, scg_db_text(rows, row, TARGET)) ||
           scg_fail(error, SCG_ERROR_CONFLICT, "the reduction gives %s", id.text);
}

static bool check(void *data, const PGresult *rows, int row, GError **error)
{
    const Context *context = data;
    g_autoptr(GError) fault = NULL;
    bool sound = is_image(context->kit, rows, row, &fault);
    if (!scg_kit_was_hindered(context->kit) && !sound)
        scg_audit_problem(context->audit, "pair", scg_db_text(rows, row, METALAB),
                          "claim %s is paired with %s under %s: %s", scg_db_text(rows, row, SOURCE),
                          scg_db_text(rows, row, TARGET), scg_db_text(rows, row, REDUCTION),
                          fault->message);
    return scg_kit_is_connected(context->kit, error);
}

bool scg_audit_images(ScgAudit *audit, GError **error)
{
    g_autoptr(ScgKit) kit = scg_kit_new(audit->url);
    return scg_audit_each(audit, PAIRS, PAGE_ROWS, check, &(Context){audit, kit}, error);
}
