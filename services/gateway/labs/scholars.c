#include "gateway/labs/scholars.h"

#include "gateway/accounts/visibility.h"
#include "store/blob.h"

enum { MAX_HOSTED_MB = 1, MAX_STORED_MB = 8 };

/* The lab's owner is held to none of this. */
static bool check_new_entry(ScgDb *db, const ScgEntry *entry, GError **error)
{
    /* The lock makes one user's entries take turns at being counted. */
    if (!scg_db_run(db, "SELECT FROM member WHERE lab_id = $1 AND account_id = $2 FOR UPDATE",
                    SCG_ARGS(SCG_INT(entry->lab_id), SCG_INT(entry->account)), error))
        return false;
    g_autoptr(PGresult) row = scg_db_query(
        db,
        "WITH others AS (SELECT kind FROM scholar"
        "    WHERE lab_id = $1 AND account_id = $2 AND version > 0) "
        "SELECT EXISTS (SELECT FROM account WHERE lower(name) = lower($3) AND id <> $2),"
        "       (SELECT count(*) FROM others), settings ->> 'entries_per_user',"
        "       EXISTS (SELECT FROM others WHERE kind = 'person'), name "
        "FROM current_lab WHERE id = $1 AND owner_id <> $2 AND $2 <> 1",
        SCG_ARGS(SCG_INT(entry->lab_id), SCG_INT(entry->account), entry->name), error);
    if (row == NULL || PQntuples(row) == 0)
        return row != NULL;
    if (scg_db_bool(row, 0, 0))
        return scg_fail(error, SCG_ERROR_CONFLICT,
                        "\"%s\" is another user's name; give the avatar a different one",
                        entry->name);
    if (scg_db_int(row, 0, 1) < scg_db_int(row, 0, 2))
        return true;
    g_autofree char *remedy =
        scg_db_bool(row, 0, 3)
            ? g_strconcat("to hand in an avatar, give up playing in person: scg lab stop-playing ",
                          scg_db_text(row, 0, 4), NULL)
            : g_strdup("push a new version of an avatar that you have, under its name");
    return scg_fail(
        error, SCG_ERROR_CONFLICT,
        "the lab's limit of avatars for each user is %s, and playing in person counts as one; %s",
        scg_db_text(row, 0, 2), remedy);
}

static bool check_new_kind(ScgDb *db, const ScgEntry *entry, const char *id, const char *kind,
                           GError **error)
{
    if (g_str_equal(kind, "person") || g_str_equal(entry->kind, "person"))
        return scg_fail(error, SCG_ERROR_CONFLICT,
                        "\"%s\" is entered as %s; a person and an avatar need different names",
                        entry->name, g_str_equal(kind, "person") ? "a person" : "an avatar");
    g_autoptr(PGresult) playing = scg_db_query(
        db,
        "SELECT t.id FROM tournament t JOIN scholar s USING (lab_id) WHERE s.id = $1 "
        "AND (state = 'scheduled' AND deadline <= now() OR state = 'running' AND EXISTS ("
        "    SELECT FROM entrant WHERE (tournament_id, scholar_id) = (t.id, s.id))) LIMIT 1",
        SCG_ARGS(id), error);
    if (playing == NULL)
        return false;
    return PQntuples(playing) == 0 ||
           scg_fail(error, SCG_ERROR_CONFLICT,
                    "\"%s\" plays in tournament %s as a %s avatar, and cannot become a %s one "
                    "until that ends; give this one a different name",
                    entry->name, scg_db_text(playing, 0, 0), kind, entry->kind);
}

/* Its id, version, account and kind. A new scholar has version 0. */
static PGresult *lock_scholar(const ScgRequest *request, const ScgEntry *entry, GError **error)
{
    /* The update changes nothing: it locks the row, and returns it. */
    g_autoptr(PGresult) row = scg_db_query(
        request->db,
        "INSERT INTO scholar (lab_id, name, version, account_id, kind) VALUES ($1, $2, 0, $3, $4) "
        "ON CONFLICT (lab_id, name) DO UPDATE SET version = scholar.version "
        "RETURNING id, version, account_id, kind",
        SCG_ARGS(SCG_INT(entry->lab_id), entry->name, SCG_INT(entry->account), entry->kind), error);
    if (row == NULL)
        return NULL;
    if (scg_db_int(row, 0, 2) != entry->account)
        return scg_fail_null(error, SCG_ERROR_CONFLICT,
                             "another user has entered a scholar \"%s\"; give a different name",
                             entry->name);
    const char *kind = scg_db_text(row, 0, 3);
    if ((scg_db_int(row, 0, 1) == 0 && !check_new_entry(request->db, entry, error)) ||
        (!g_str_equal(kind, entry->kind) &&
         !check_new_kind(request->db, entry, scg_db_text(row, 0, 0), kind, error)))
        return NULL;
    return g_steal_pointer(&row);
}

static bool put_source(const ScgRequest *request, const ScgEntry *entry, ScgHash *hash,
                       GError **error)
{
    int limit_mb = g_str_equal(entry->kind, "stored") ? MAX_STORED_MB : MAX_HOSTED_MB;
    if (strlen(entry->source) > (size_t)limit_mb << 20)
        return scg_fail(error, SCG_ERROR_LIMIT, "the source of %s is past the limit of %d MiB",
                        entry->name, limit_mb);
    return scg_blob_put_for(request->db, request->caller.account, entry->source, hash, error);
}

json_t *scg_store_scholar(const ScgRequest *request, const ScgEntry *entry, GError **error)
{
    ScgHash hash = {""};
    if (!scg_check_name("a scholar", entry->name, error) ||
        (entry->source != NULL && !put_source(request, entry, &hash, error)))
        return NULL;
    g_autoptr(PGresult) scholar = lock_scholar(request, entry, error);
    if (scholar == NULL)
        return NULL;
    /* An avatar that was private stays so: its source may be much the same. A person who enters
     * again has version 1 again. */
    g_autoptr(PGresult) added = scg_db_query(
        request->db,
        "WITH raised AS ("
        "    UPDATE scholar s SET version = version + 1, kind = $3, private = private OR $4"
        "    WHERE id = $1 AND NOT EXISTS ("
        "        SELECT FROM avatar_version v"
        "        WHERE (v.scholar_id, v.version, v.kind) = (s.id, s.version, $3)"
        "          AND coalesce(v.source, '') = $2 AND s.private >= $4)"
        "    RETURNING id, version) "
        "INSERT INTO avatar_version (scholar_id, version, kind, source) "
        "SELECT id, version, $3, nullif($2, '') FROM raised "
        "ON CONFLICT (scholar_id, version) DO UPDATE SET pushed_at = now() RETURNING version",
        SCG_ARGS(scg_db_text(scholar, 0, 0), hash.text, entry->kind, SCG_BOOL(entry->private)),
        error);
    if (added == NULL)
        return NULL;
    bool changed = PQntuples(added) > 0;
    return json_pack("{ss ss sI sb}", "name", entry->name, "kind", entry->kind, "version",
                     (json_int_t)scg_db_int(scholar, 0, 1) + changed, "changed", changed);
}
