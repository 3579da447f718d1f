/* The deployment itself. */
#include "gateway/page.h"
#include "gateway/router.h"

static bool get_health(ScgRequest *request, GError **error)
{
    g_autoptr(GError) cause = NULL;
    if (scg_db_run(request->db, "SELECT", SCG_NO_ARGS, &cause))
        return scg_reply_json(request, 200, json_pack("{sb}", "ok", true));
    /* Anyone may ask, and the cause names the database's address. */
    scg_service_report(request->gateway->service, &cause);
    return scg_fail(error, SCG_ERROR_UNAVAILABLE, "the database does not answer");
}

static bool get_status(ScgRequest *request, GError **error)
{
    static const char sql[] =
        "SELECT to_json(status) FROM (SELECT"
        "    ARRAY(SELECT s FROM ("
        "        SELECT kind, pid, host, 0 AS games FROM live_service UNION ALL"
        "        SELECT CASE WHEN $1 = ANY (offers) THEN 'referee' ELSE 'worker' END,"
        "               pid, host, games FROM live_worker) s ORDER BY kind, host, pid) AS services,"
        "    ARRAY(SELECT DISTINCT bus FROM live_service WHERE bus IS NOT NULL ORDER BY bus)"
        "        AS matchers) status";
    return scg_reply_row(request,
                         scg_db_query(request->db, sql, SCG_ARGS(SCG_OFFER_REFEREE), error),
                         "status", "", error);
}

const ScgRoute scg_routes_status[] = {
    {.method = "GET",
     .pattern = "/health",
     .access = SCG_ACCESS_PUBLIC,
     .summary = "Whether the gateway can reach its database",
     .handler = get_health},
    {.method = "GET",
     .pattern = "/status",
     .access = SCG_ACCESS_ADMIN,
     .summary = "The running services and workers",
     .handler = get_status},
    {0},
};
