/* Who is in a lab. */
#include "gateway/accounts.h"
#include "gateway/scholars.h"
#include "gateway/visibility.h"

static bool list_members(ScgRequest *request, GError **error)
{
    return scg_reply_lab_list(
        request, "members", SCG_CURSOR_TEXT,
        "SELECT name, to_json(shown) FROM ("
        "    SELECT a.name, a.full_name, a.email, a.invitation IS NOT NULL AS invited, m.joined_at,"
        "           ARRAY(SELECT name FROM scholar WHERE lab_id = $1 AND account_id = a.id"
        "                 ORDER BY name) AS scholars"
        "    FROM member m JOIN account a ON a.id = m.account_id"
        "    WHERE m.lab_id = $1 AND a.name > coalesce($2, '') ORDER BY a.name LIMIT $3) shown "
        "ORDER BY name",
        error);
}

static bool put_member(ScgRequest *request, GError **error)
{
    const char *name = scg_request_param(request, "user");
    ScgStoredLab lab;
    if (!scg_request_lab(request, &lab, error))
        return false;
    gint64 account = scg_find_account(request->db, name, error);
    return account != 0 && scg_add_member(request->db, lab.id, account, error) &&
           scg_reply_json(request, 200, json_pack("{ss ss}", "lab", lab.name, "name", name));
}

static const ScgField JOIN_FIELDS[] = {{"play", SCG_FIELD_BOOLEAN, false}, {0}};

/* Whoever may read a lab may join it: one that is by invitation shows only to its members. */
static bool join(ScgRequest *request, GError **error)
{
    const ScgCaller *caller = &request->caller;
    if (caller->account == 0)
        return scg_fail(error, SCG_ERROR_FORBIDDEN, "joining needs an account; use `scg login`");
    ScgStoredLab lab;
    g_autoptr(json_t) body = scg_request_object(request, error);
    if (body == NULL || !scg_request_lab(request, &lab, error))
        return false;
    bool play = json_is_true(json_object_get(body, "play"));
    g_autoptr(ScgTransaction) transaction = scg_db_begin(request->db, error);
    if (transaction == NULL || !scg_add_member(request->db, lab.id, caller->account, error))
        return false;
    ScgEntry person = {
        .lab_id = lab.id, .account = caller->account, .name = caller->name, .kind = "person"};
    g_autoptr(json_t) scholar = play ? scg_store_scholar(request, &person, error) : json_null();
    if (scholar == NULL || !scg_transaction_commit(transaction, error))
        return false;
    scg_service_hint(request->gateway->service, SCG__HINT__TOPIC__TOPIC_LABS, lab.id);
    return scg_reply_json(
        request, 200,
        json_pack("{ss ss sO}", "lab", lab.name, "name", caller->name, "scholar", scholar));
}

const ScgRoute scg_routes_members[] = {
    {.method = "GET",
     .pattern = "/labs/{lab}/members",
     .access = SCG_ACCESS_LAB_OWNER,
     .summary = "A lab's members, and their scholars",
     .query = SCG_PAGE_QUERY,
     .handler = list_members},
    {.method = "PUT",
     .pattern = "/labs/{lab}/members/{user}",
     .access = SCG_ACCESS_LAB_OWNER,
     .summary = "Let a user into a lab",
     .handler = put_member},
    {.method = "POST",
     .pattern = "/labs/{lab}/join",
     .access = SCG_ACCESS_LAB_READER,
     .summary = "Join a lab and, with \"play\", enter it as a person; a visitor cannot",
     .body = SCG_BODY_SMALL,
     .fields = JOIN_FIELDS,
     .handler = join},
    {0},
};
