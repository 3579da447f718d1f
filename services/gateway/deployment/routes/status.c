/* The deployment itself. */
#include "gateway/deployment/problems.h"
#include "gateway/http/page.h"
#include "gateway/http/router.h"
#include "monitor/metrics.h"
#include "monitor/monitor.h"

static bool get_health(ScgRequest *request, GError **error)
{
    g_autoptr(GError) cause = NULL;
    if (scg_db_run(request->db, "SELECT", SCG_NO_ARGS, &cause))
        return scg_reply_json(request, 200, json_pack("{sb}", "ok", true));
    /* Anyone may ask, and the cause names the database's address. */
    scg_service_report(request->gateway->service, &cause);
    return scg_fail(error, SCG_ERROR_UNAVAILABLE, "the database does not answer");
}

#define KIND_OF_WORKER \
    "CASE WHEN '" SCG_OFFER_REFEREE "' = ANY (offers) THEN 'referee' ELSE 'worker' END"
#define PROCESSES                                                                              \
    "SELECT kind, pid, host, 0 AS games, trouble IS NULL AS ready, monitor FROM live_service " \
    "UNION ALL SELECT " KIND_OF_WORKER ", pid, host, games, slots > 0, monitor FROM live_worker"

static const char WORKERS[] =
    "SELECT coalesce(r.name, k.name, concat(host, ':', pid)) AS name," KIND_OF_WORKER " AS kind,"
    "       host, pid, slots, busy, games, offers,"
    "       CASE WHEN r.set_aside_at IS NOT NULL THEN 'set aside' WHEN slots = 0 THEN 'draining'"
    "            ELSE 'working' END AS state "
    "FROM live_worker w LEFT JOIN referee r ON r.id = w.referee_id "
    "LEFT JOIN worker_key k ON k.id = w.key_id ORDER BY 1, pid";

/* A match that a worker has is still `queued`. */
static const char QUEUES[] =
    "SELECT l.name AS lab, sum(t.unfinished - p.parked) AS queued, sum(p.parked) AS parked,"
    "       (SELECT string_agg(DISTINCT offer, ', ') FROM missing_offer WHERE lab_id = l.id)"
    "           AS waiting_for "
    "FROM tournament t JOIN lab l ON l.id = t.lab_id,"
    "LATERAL (SELECT count(*) AS parked FROM match"
    "    WHERE tournament_id = t.id AND state = 'parked') p "
    "WHERE t.state = 'running' GROUP BY l.id ORDER BY l.name";

static bool get_status(ScgRequest *request, GError **error)
{
    g_autofree char *sql = g_strdup_printf(
        "SELECT to_json(status) FROM (SELECT"
        "    ARRAY(SELECT s FROM (" PROCESSES ") s ORDER BY kind, host, pid) AS services,"
        "    ARRAY(SELECT DISTINCT bus FROM live_service WHERE bus IS NOT NULL ORDER BY bus)"
        "        AS matchers,"
        "    ARRAY(SELECT w FROM (%s) w) AS workers, ARRAY(SELECT q FROM (%s) q) AS queues,"
        "    ARRAY(SELECT p FROM (%s) p) AS problems,"
        "    ARRAY(SELECT o FROM (SELECT DISTINCT who, name AS limit FROM (%s) o ORDER BY 1, 2) o)"
        "        AS over_limit) status",
        WORKERS, QUEUES, SCG_PROBLEMS_SQL, SCG_OVER_LIMIT_SQL);
    return scg_reply_row(request, scg_db_query(request->db, sql, SCG_NO_ARGS, error), "status", "",
                         error);
}

static bool get_targets(ScgRequest *request, GError **error)
{
    static const char sql[] =
        "SELECT coalesce(json_agg(json_build_object("
        "    'targets', ARRAY[monitor], 'labels', json_build_object('kind', kind))), '[]') "
        "FROM (" PROCESSES ") s WHERE monitor IS NOT NULL";
    return scg_reply_row(request, scg_db_query(request->db, sql, SCG_NO_ARGS, error), "targets", "",
                         error);
}

/* `sql` gives the label's value, a name that needs no escaping, and then the number. */
static bool write_gauge(ScgDb *db, GString *out, const char *name, const char *help,
                        const char *label, const char *sql, GError **error)
{
    g_autoptr(PGresult) rows = scg_db_query(db, sql, SCG_NO_ARGS, error);
    scg_metrics_write_heading(out, name, help);
    for (int row = 0; row < PQntuples(rows); row++)
        g_string_append_printf(out, "%s{%s=\"%s\"} %s\n", name, label, scg_db_text(rows, row, 0),
                               scg_db_text(rows, row, 1));
    return rows != NULL;
}

static bool get_metrics(ScgRequest *request, GError **error)
{
    static const char lag[] =
        "SELECT name, h.last_game - least(coalesce(s.last_game, 0), coalesce(b.last_game, 0)) "
        "FROM lab JOIN lab_head h ON h.lab_id = lab.id "
        "LEFT JOIN strength_cursor s USING (lab_id) LEFT JOIN belief_cursor b USING (lab_id)";
    g_autofree char *problems =
        g_strdup_printf("SELECT kind, count(*) FROM (%s) p GROUP BY kind", SCG_PROBLEMS_SQL);
    g_autofree char *over =
        g_strdup_printf("SELECT who, count(*) FROM (%s) o GROUP BY who", SCG_OVER_LIMIT_SQL);
    g_autofree char *queued = g_strdup_printf("SELECT lab, queued FROM (%s) q", QUEUES);
    g_autofree char *parked = g_strdup_printf("SELECT lab, parked FROM (%s) q", QUEUES);
    g_autoptr(GString) out = g_string_new(NULL);
    ScgDb *db = request->db;
    return write_gauge(db, out, "scg_problems", "What `scg status` finds wrong.", "kind", problems,
                       error) &&
           write_gauge(db, out, "scg_over_limit", "Limits that a user or an address is over.",
                       "who", over, error) &&
           write_gauge(db, out, "scg_matches_queued",
                       "Matches that wait for a referee, or have one.", "lab", queued, error) &&
           write_gauge(db, out, "scg_matches_parked", "Matches that wait for a scholar.", "lab",
                       parked, error) &&
           write_gauge(db, out, "scg_rating_lag",
                       "How far strengths or beliefs are behind, in game ids.", "lab", lag,
                       error) &&
           scg_reply_body(request, 200, SCG_METRICS_CONTENT_TYPE, g_steal_pointer(&out));
}

const ScgRoute scg_routes_status[] = {
    {.method = "GET",
     .pattern = "/health",
     .access = SCG_ACCESS_PUBLIC,
     .summary = "Whether the gateway can reach its database",
     .on_loop = true,
     .handler = get_health},
    {.method = "GET",
     .pattern = "/status",
     .access = SCG_ACCESS_ADMIN,
     .summary = "The running services and workers, the queues, and what is wrong",
     .handler = get_status},
    {.method = "GET",
     .pattern = "/metrics",
     .access = SCG_ACCESS_ADMIN,
     .summary = "The whole deployment's metrics, for Prometheus",
     .handler = get_metrics},
    {.method = "GET",
     .pattern = "/metrics/targets",
     .access = SCG_ACCESS_ADMIN,
     .summary = "Where each process serves its own metrics, for Prometheus's http_sd_configs",
     .handler = get_targets},
    {0},
};
