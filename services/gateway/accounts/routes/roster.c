/* Accounts and invitations for a list of people. */
#include "gateway/accounts/roster.h"

#include "formats/roster_file.h"
#include "gateway/http/router.h"
#include "gateway/labs/labs.h"

static json_t *import_people(ScgRequest *request, const json_t *people, bool invite_again,
                             GError **error)
{
    ScgStoredLab lab = {0};
    if (scg_request_param(request, "lab") != NULL && !scg_request_lab(request, &lab, error))
        return NULL;
    if (g_str_equal(scg_service_config(request->gateway->service)->signup, "off") &&
        request->caller.role != SCG_ACCOUNT_ADMIN)
        return scg_fail_null(error, SCG_ERROR_FORBIDDEN,
                             "sign-up is off here, so only an administrator makes accounts");
    return scg_import_roster(request, people, lab.id, invite_again, error);
}

static const ScgField ROSTER_FIELDS[] = {
    {"people", SCG_FIELD_ARRAY, true},
    {"invite_again", SCG_FIELD_BOOLEAN, false},
    {0},
};

static bool post_roster(ScgRequest *request, GError **error)
{
    g_autoptr(json_t) body = scg_request_object(request, error);
    if (body == NULL)
        return false;
    json_t *users = import_people(request, json_object_get(body, "people"),
                                  json_is_true(json_object_get(body, "invite_again")), error);
    return users != NULL && scg_reply_json(request, 200, json_pack("{so}", "users", users));
}

static bool post_roster_file(ScgRequest *request, GError **error)
{
    bool again = false;
    if (!scg_request_flag(request, "invite_again", &again, error))
        return false;
    g_autoptr(ScgRosterFile) file =
        scg_roster_file_read(request->body->str, request->body->len, error);
    if (file == NULL)
        return false;
    json_t *users = import_people(request, scg_roster_file_people(file), again, error);
    if (users == NULL) {
        scg_roster_file_locate(file, *error);
        return false;
    }
    g_autofree char *csv = scg_invitations_csv(users);
    return scg_reply_json(request, 200, json_pack("{so ss}", "users", users, "csv", csv));
}

const ScgRoute scg_routes_roster[] = {
    {.method = "POST",
     .pattern = "/roster",
     .access = SCG_ACCESS_OWNER_ROLE,
     .summary = "Make accounts and invitations for a list of people, all or none",
     .body = SCG_BODY_UPLOAD,
     .fields = ROSTER_FIELDS,
     .handler = post_roster},
    {.method = "POST",
     .pattern = "/labs/{lab}/roster",
     .access = SCG_ACCESS_LAB_OWNER,
     .summary = "The same, and make them members; one whose account another made must accept",
     .body = SCG_BODY_UPLOAD,
     .fields = ROSTER_FIELDS,
     .handler = post_roster},
    {.method = "POST",
     .pattern = "/labs/{lab}/roster/file",
     .access = SCG_ACCESS_LAB_OWNER,
     .summary = "The same, from a table as a spreadsheet saves it",
     .query = "invite_again",
     .body = SCG_BODY_FILE,
     .handler = post_roster_file},
    {0},
};
