/* A lab's scholars, and the hosted avatars among them. */
#include "gateway/labs.h"
#include "gateway/router.h"

static bool list_scholars(ScgRequest *request, GError **error)
{
    return scg_reply_lab_list(
        request, "scholars", SCG_CURSOR_TEXT,
        "SELECT name, to_json(shown) FROM ("
        "    SELECT s.name, s.version, v.pushed_at FROM scholar s"
        "    LEFT JOIN avatar_version v ON v.scholar_id = s.id AND v.version = s.version"
        "    WHERE s.lab_id = $1 AND s.name > coalesce($2, '') ORDER BY s.name LIMIT $3) shown "
        "ORDER BY name",
        error);
}

static const ScgField AVATAR_FIELDS[] = {{"source", SCG_FIELD_STRING, true}, {0}};

static bool put_avatar(ScgRequest *request, GError **error)
{
    ScgStoredLab lab;
    g_autoptr(json_t) body = scg_request_object(request, error);
    if (body == NULL || !scg_request_lab(request, &lab, error))
        return false;
    g_autoptr(ScgTransaction) transaction = scg_db_begin(request->db, error);
    if (transaction == NULL)
        return false;
    g_autoptr(json_t) stored =
        scg_store_avatar(request->db, lab.id, scg_request_param(request, "name"),
                         scg_json_string(body, "source"), error);
    if (stored == NULL || !scg_transaction_commit(transaction, error))
        return false;
    scg_service_hint(request->gateway->service, SCG__HINT__TOPIC__TOPIC_LABS, lab.id);
    return scg_reply_json(request, 200, g_steal_pointer(&stored));
}

static bool check_scholar(ScgDb *db, const ScgStoredLab *lab, const char *name, GError **error)
{
    g_autoptr(PGresult) rows =
        scg_db_query(db, "SELECT FROM scholar WHERE lab_id = $1 AND name = $2",
                     SCG_ARGS(SCG_INT(lab->id), name), error);
    if (rows == NULL)
        return false;
    return PQntuples(rows) > 0 || scg_fail(error, SCG_ERROR_NOT_FOUND,
                                           "%s has no scholar \"%s\"; `scg lab show %s` lists them",
                                           lab->name, name, lab->name);
}

static bool list_logs(ScgRequest *request, GError **error)
{
    /* A match has a log for each seat, so the cursor is the match's id, doubled, plus the seat. */
    static const char sql[] =
        "SELECT place, to_json(shown) FROM scholar s"
        "    JOIN avatar_log l ON l.scholar_id = s.id JOIN match m ON m.id = l.match_id,"
        "    LATERAL (SELECT 2 * m.id + (s.id <> m.first)::integer AS place) placed,"
        "    LATERAL (SELECT s.name, m.tournament_id AS tournament, m.round, m.id AS match,"
        "                    l.written_at, l.text) shown "
        "WHERE s.lab_id = $1 AND s.name = coalesce($2, s.name) AND place > coalesce($3::bigint, 0) "
        "ORDER BY place LIMIT $4";
    const char *name = scg_request_param(request, "name");
    ScgStoredLab lab;
    ScgPage page;
    if (!scg_request_lab(request, &lab, error) ||
        !scg_request_page(request, SCG_CURSOR_NUMBER, &page, error) ||
        (name != NULL && !check_scholar(request->db, &lab, name, error)))
        return false;
    PGresult *rows = scg_db_query(request->db, sql,
                                  SCG_ARGS(SCG_INT(lab.id), name, page.cursor, page.fetch), error);
    return scg_reply_page(request, &page, "logs", rows, scg_write_json_column);
}

const ScgRoute scg_routes_avatars[] = {
    {.method = "GET",
     .pattern = "/labs/{lab}/scholars",
     .access = SCG_ACCESS_ADMIN,
     .summary = "A lab's scholars, by name",
     .query = SCG_PAGE_QUERY,
     .handler = list_scholars},
    {.method = "PUT",
     .pattern = "/labs/{lab}/avatars/{name}",
     .access = SCG_ACCESS_ADMIN,
     .summary = "Enter a hosted avatar, or a new version of it",
     .body = SCG_BODY_UPLOAD,
     .fields = AVATAR_FIELDS,
     .handler = put_avatar},
    {.method = "GET",
     .pattern = "/labs/{lab}/logs",
     .access = SCG_ACCESS_ADMIN,
     .summary = "What avatars printed in their latest matches, and their errors",
     .query = "name " SCG_PAGE_QUERY,
     .handler = list_logs},
    {0},
};
