#include "gateway/labs.h"

#include "base/text.h"
#include "rating/ranking.h"
#include "store/blob.h"

enum { MAX_AVATAR_BYTES = 1 << 20 };

bool scg_check_name(const char *kind, const char *name, GError **error)
{
    size_t length = strspn(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "._-");
    return (g_ascii_isalnum(*name) && name[length] == '\0' && length <= SCG_MAX_NAME_LENGTH) ||
           scg_fail(error, SCG_ERROR_INVALID,
                    "%s cannot be called \"%.100s\"; a name is up to %d ASCII letters, digits, "
                    "\".\", \"_\" and \"-\", and starts with a letter or digit",
                    kind, name, SCG_MAX_NAME_LENGTH);
}

static bool fail_unknown_lab(ScgDb *db, const char *name, GError **error)
{
    g_autoptr(PGresult) rows =
        scg_db_query(db, "SELECT name FROM lab ORDER BY id DESC LIMIT 1000", SCG_NO_ARGS, error);
    if (rows == NULL)
        return false;
    g_autofree const char **names = g_new0(const char *, PQntuples(rows) + 1);
    for (int row = 0; row < PQntuples(rows); row++)
        names[row] = scg_db_text(rows, row, 0);
    const char *nearest = scg_text_nearest(name, names);
    if (nearest != NULL)
        return scg_fail(error, SCG_ERROR_NOT_FOUND, "there is no lab \"%s\"; did you mean \"%s\"?",
                        name, nearest);
    return scg_fail(error, SCG_ERROR_NOT_FOUND,
                    "there is no lab \"%s\"; `scg lab push` adds one, and `scg lab list` shows "
                    "their names",
                    name);
}

bool scg_request_lab(const ScgRequest *request, ScgStoredLab *lab, GError **error)
{
    const char *name = scg_request_param(request, "lab");
    *lab = (ScgStoredLab){.name = name};
    g_autoptr(PGresult) rows = scg_db_query(
        request->db,
        "SELECT id, version, bundle, settings ->> 'rank_by' FROM current_lab WHERE name = $1",
        SCG_ARGS(name), error);
    if (rows == NULL)
        return false;
    if (PQntuples(rows) == 0)
        return fail_unknown_lab(request->db, name, error);
    lab->id = scg_db_int(rows, 0, 0);
    lab->version = scg_db_int(rows, 0, 1);
    lab->rank_by = scg_rank_by_parse(scg_db_text(rows, 0, 3));
    g_strlcpy(lab->bundle.text, scg_db_text(rows, 0, 2), sizeof lab->bundle.text);
    return true;
}

bool scg_request_tournament(const ScgRequest *request, const ScgStoredLab *lab, gint64 *id,
                            GError **error)
{
    *id = 0;
    if (!scg_request_number(request, "tournament", 1, G_MAXINT32, id, error))
        return false;
    if (*id == 0)
        return true;
    g_autoptr(PGresult) rows =
        scg_db_query(request->db, "SELECT FROM tournament WHERE id = $1 AND lab_id = $2",
                     SCG_ARGS(SCG_INT(*id), SCG_INT(lab->id)), error);
    if (rows == NULL)
        return false;
    return PQntuples(rows) > 0 ||
           scg_fail(error, SCG_ERROR_NOT_FOUND,
                    "%s has no tournament %" G_GINT64_FORMAT "; `scg lab show %s` lists them",
                    lab->name, *id, lab->name);
}

bool scg_reply_lab_list(ScgRequest *request, const char *key, ScgCursorKind kind, const char *sql,
                        GError **error)
{
    ScgStoredLab lab;
    ScgPage page;
    if (!scg_request_lab(request, &lab, error) || !scg_request_page(request, kind, &page, error))
        return false;
    PGresult *rows =
        scg_db_query(request->db, sql, SCG_ARGS(SCG_INT(lab.id), page.cursor, page.fetch), error);
    return scg_reply_page(request, &page, key, rows, scg_write_json_column);
}

json_t *scg_store_avatar(ScgDb *db, gint64 lab_id, const char *name, const char *source,
                         GError **error)
{
    if (!scg_check_name("a scholar", name, error))
        return NULL;
    if (strlen(source) > MAX_AVATAR_BYTES)
        return scg_fail_null(error, SCG_ERROR_LIMIT, "the source of %s is past the limit of %d MiB",
                             name, MAX_AVATAR_BYTES >> 20);
    ScgHash hash;
    if (!scg_blob_put(db, source, &hash, error))
        return NULL;
    /* The update changes nothing: it locks the row, and returns it. */
    g_autoptr(PGresult) scholar =
        scg_db_query(db,
                     "INSERT INTO scholar (lab_id, name, version) VALUES ($1, $2, 0) "
                     "ON CONFLICT (lab_id, name) DO UPDATE SET version = scholar.version "
                     "RETURNING id, version",
                     SCG_ARGS(SCG_INT(lab_id), name), error);
    if (scholar == NULL)
        return NULL;
    g_autoptr(PGresult) added = scg_db_query(
        db,
        "WITH raised AS ("
        "    UPDATE scholar s SET version = version + 1 WHERE id = $1 AND NOT EXISTS ("
        "        SELECT FROM avatar_version v"
        "        WHERE v.scholar_id = s.id AND v.version = s.version AND v.source = $2)"
        "    RETURNING id, version) "
        "INSERT INTO avatar_version (scholar_id, version, source) "
        "SELECT id, version, $2 FROM raised RETURNING version",
        SCG_ARGS(scg_db_text(scholar, 0, 0), hash.text), error);
    if (added == NULL)
        return NULL;
    bool changed = PQntuples(added) > 0;
    return json_pack("{ss sI sb}", "name", name, "version",
                     (json_int_t)scg_db_int(scholar, 0, 1) + changed, "changed", changed);
}
