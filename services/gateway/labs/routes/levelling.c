/* Levelling the boats: once a lab is stable, its owner may publish how its scholars play. */
#include "gateway/accounts/visibility.h"
#include "gateway/http/router.h"
#include "gateway/labs/labs.h"

enum { MAX_NOTE_BYTES = 64 << 10 };

static bool reply_levelling(ScgRequest *request, const ScgStoredLab *lab, GError **error)
{
    static const char sql[] =
        "SELECT json_build_object('stable', coalesce(since + needed <= now(), false),"
        "    'quiet_since', since, 'stable_at', since + needed,"
        "    'published', (SELECT count(*) FROM publication JOIN scholar ON id = scholar_id"
        "                  WHERE lab_id = $1)) "
        "FROM quiet_since($1) since, quiet_needed($1, now()) needed";
    return scg_reply_row(request, scg_db_query(request->db, sql, SCG_ARGS(SCG_INT(lab->id)), error),
                         "lab", lab->name, error);
}

static bool get_levelling(ScgRequest *request, GError **error)
{
    ScgStoredLab lab;
    return scg_request_lab(request, &lab, error) && reply_levelling(request, &lab, error);
}

static bool publish(ScgRequest *request, GError **error)
{
    /* Nobody's wait starts before they entered their present version. */
    static const char sql[] =
        "WITH lab AS (SELECT since,"
        "    coalesce(since + quiet_needed($1, now()) <= now(), false) AS stable"
        "             FROM quiet_since($1) since),"
        "published AS ("
        "    INSERT INTO publication (scholar_id, version, note)"
        "    SELECT s.id, s.version, n.text"
        "    FROM lab, scholar s JOIN avatar_version v ON (v.scholar_id, v.version) = (s.id, "
        "s.version)"
        "    LEFT JOIN note n ON n.scholar_id = s.id"
        "    WHERE stable AND s.lab_id = $1 AND NOT s.private"
        "    AND coalesce(v.source, n.text) IS NOT NULL"
        "      AND greatest(since, v.pushed_at) + quiet_needed($1, s.created_at) <= now()"
        "    ON CONFLICT (scholar_id) DO UPDATE"
        "    SET version = excluded.version, note = excluded.note, published_at = now()) "
        "SELECT stable FROM lab";
    ScgStoredLab lab;
    if (!scg_request_lab(request, &lab, error))
        return false;
    g_autoptr(PGresult) row = scg_db_query(request->db, sql, SCG_ARGS(SCG_INT(lab.id)), error);
    if (row == NULL)
        return false;
    if (!scg_db_bool(row, 0, 0))
        return scg_fail(error, SCG_ERROR_CONFLICT,
                        "the lab \"%s\" is not stable yet; `scg lab level %s` says when it may be",
                        lab.name, lab.name);
    return reply_levelling(request, &lab, error);
}

#define PUBLICATION_MEMBERS \
    "'name', s.name, 'kind', v.kind, 'version', v.version, 'published_at', published_at"
#define PUBLICATIONS                                                                        \
    "FROM publication JOIN avatar_version v USING (scholar_id, version) JOIN scholar s ON " \
    "s.id = scholar_id WHERE s.lab_id = $1 "

static bool list_publications(ScgRequest *request, GError **error)
{
    return scg_reply_lab_list(request, "publications", SCG_CURSOR_TEXT,
                              "SELECT s.name, json_build_object(" PUBLICATION_MEMBERS
                              ") " PUBLICATIONS
                              "AND s.name > coalesce($2, '') ORDER BY s.name LIMIT $3",
                              error);
}

static bool get_publication(ScgRequest *request, GError **error)
{
    static const char sql[] =
        "SELECT json_build_object(" PUBLICATION_MEMBERS ", 'note', note,"
        "    'source', (SELECT body FROM blob WHERE hash = v.source AND v.kind = 'hosted'),"
        "    'program', (SELECT body::json FROM blob"
        "    WHERE hash = v.source AND v.kind = 'stored')) " PUBLICATIONS "AND s.name = $2";
    ScgStoredLab lab;
    const char *name = scg_request_param(request, "name");
    return scg_request_lab(request, &lab, error) &&
           scg_reply_row(request,
                         scg_db_query(request->db, sql, SCG_ARGS(SCG_INT(lab.id), name), error),
                         "published scholar", name, error);
}

static bool put_note(ScgRequest *request, GError **error)
{
    ScgStoredLab lab;
    gint64 scholar = 0;
    const char *name = scg_request_param(request, "name");
    g_autoptr(json_t) body = scg_request_object(request, error);
    if (body == NULL || !scg_request_lab(request, &lab, error) ||
        !scg_request_scholar(request, &lab, name, &scholar, error))
        return false;
    const char *text = scg_json_string(body, "text");
    if (strlen(text) > MAX_NOTE_BYTES)
        return scg_fail(error, SCG_ERROR_LIMIT, "a note may have at most %d bytes", MAX_NOTE_BYTES);
    PGresult *row = scg_db_query(
        request->db,
        "INSERT INTO note VALUES ($1, $2) ON CONFLICT (scholar_id) DO UPDATE SET text = $2 "
        "RETURNING json_build_object('name', $3::text, 'text', text)",
        SCG_ARGS(SCG_INT(scholar), text, name), error);
    return scg_reply_row(request, row, "scholar", name, error);
}

const ScgRoute scg_routes_levelling[] = {
    {.method = "GET",
     .pattern = "/labs/{lab}/levelling",
     .access = SCG_ACCESS_LAB_READER,
     .summary = "Whether a lab has gone so long without a breakthrough that it is stable",
     .handler = get_levelling},
    {.method = "POST",
     .pattern = "/labs/{lab}/publications",
     .access = SCG_ACCESS_LAB_OWNER,
     .summary = "Publishes the sources and notes of a stable lab's scholars to its members",
     .body = SCG_BODY_SMALL,
     .fields = (const ScgField[]){{0}},
     .handler = publish},
    {.method = "GET",
     .pattern = "/labs/{lab}/publications",
     .access = SCG_ACCESS_LAB_MEMBER,
     .summary = "The scholars whose source or note is published",
     .query = SCG_PAGE_QUERY,
     .handler = list_publications},
    {.method = "GET",
     .pattern = "/labs/{lab}/publications/{name}",
     .access = SCG_ACCESS_LAB_MEMBER,
     .summary = "A scholar's published source and note",
     .handler = get_publication},
    {.method = "PUT",
     .pattern = "/labs/{lab}/notes/{name}",
     .access = SCG_ACCESS_LAB_MEMBER,
     .summary = "Sets the note on how one of the caller's scholars plays",
     .body = SCG_BODY_SMALL,
     .fields = (const ScgField[]){{"text", SCG_FIELD_STRING, true}, {0}},
     .handler = put_note},
    {0},
};
