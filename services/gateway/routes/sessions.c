/* Signing up and in, and one's own account. */
#include "gateway/accounts.h"
#include "gateway/labs.h"
#include "gateway/passwords.h"
#include "gateway/rates.h"

/* A class behind one address can sign in at once, while nobody can guess at one name for long. */
static const ScgRate FROM_AN_ADDRESS = {G_TIME_SPAN_SECOND / 5, 1000};
static const ScgRate AT_A_NAME = {6 * G_TIME_SPAN_SECOND, 100};
static const ScgRate AT_A_NAME_FROM_AN_ADDRESS = {30 * G_TIME_SPAN_SECOND, 10};

static char *attempt_key(const char *address, const char *name)
{
    g_autofree char *lower = g_ascii_strdown(name, -1);
    return g_strconcat("password ", address, " ", lower, NULL);
}

/* If not, the response is set. */
static bool may_attempt(ScgRequest *request, const char *name)
{
    g_autofree char *both = attempt_key(request->caller.address, name);
    g_autofree char *by_name = attempt_key("", name);
    g_autofree char *by_address = attempt_key(request->caller.address, "");
    return scg_request_within_rate(request, both, AT_A_NAME_FROM_AN_ADDRESS,
                                   "attempts at this name") &&
           scg_request_within_rate(request, by_address, FROM_AN_ADDRESS,
                                   "attempts from this address") &&
           scg_request_within_rate(request, by_name, AT_A_NAME, "attempts at this name");
}

/* Checks `given` against the account's password, and hashes `chosen`; then calls `then`. */
static bool check_password(ScgRequest *request, const char *name, const char *given,
                           const char *chosen, ScgPasswordHandler then, GError **error)
{
    if (!may_attempt(request, name))
        return true;
    g_autoptr(PGresult) row =
        scg_db_query(request->db, "SELECT max(password) FROM account WHERE lower(name) = lower($1)",
                     SCG_ARGS(name), error);
    if (row == NULL)
        return false;
    ScgPasswordWork work = {.given = given, .stored = scg_db_text(row, 0, 0), .chosen = chosen};
    if (given == NULL && work.stored != NULL)
        return scg_fail(error, SCG_ERROR_FORBIDDEN, "give the present password too");
    return scg_passwords_work(request, work, then, error);
}

static bool reply_signed_in(ScgRequest *request, const json_t *body, ScgTransaction *transaction,
                            gint64 account, const char *name, GError **error)
{
    return json_is_true(json_object_get(body, "cookie"))
               ? scg_reply_cookie(request, transaction, account, name, error)
               : scg_reply_signed_in(request, transaction, account, name, "login", error);
}

static bool finish_login(ScgRequest *request, const ScgPasswordResult *result, GError **error)
{
    g_autoptr(json_t) body = scg_request_object(request, error);
    const char *name = scg_json_string(body, "name");
    g_autoptr(ScgTransaction) transaction = body != NULL ? scg_db_begin(request->db, error) : NULL;
    if (transaction == NULL)
        return false;
    /* The password may have been reset while it was being checked. */
    g_autoptr(PGresult) row = scg_db_query(
        request->db,
        "SELECT id, name FROM account WHERE lower(name) = lower($1) AND password = $2 FOR SHARE",
        SCG_ARGS(name, result->stored), error);
    if (row == NULL)
        return false;
    if (!result->right || PQntuples(row) == 0)
        return scg_fail(error, SCG_ERROR_FORBIDDEN, "the name or the password is wrong");
    g_autofree char *key = attempt_key(request->caller.address, name);
    scg_rates_forget(request->gateway->rates, key);
    return reply_signed_in(request, body, transaction, scg_db_int(row, 0, 0),
                           scg_db_text(row, 0, 1), error);
}

static const ScgField LOGIN_FIELDS[] = {
    {"name", SCG_FIELD_STRING, true},
    {"password", SCG_FIELD_STRING, true},
    {"cookie", SCG_FIELD_BOOLEAN, false},
    {0},
};

static bool log_in(ScgRequest *request, GError **error)
{
    g_autoptr(json_t) body = scg_request_object(request, error);
    const char *name = scg_json_string(body, "name");
    return body != NULL && scg_check_name("a user", name, error) &&
           check_password(request, name, scg_json_string(body, "password"), NULL, finish_login,
                          error);
}

static bool accept_invitation(ScgRequest *request, const json_t *body, ScgTransaction *transaction,
                              const char *hash, GError **error)
{
    const char *code = scg_json_string(body, "invitation");
    ScgHash code_hash = scg_hash(code, strlen(code));
    g_autoptr(PGresult) row =
        scg_db_query(request->db,
                     "UPDATE account SET password = $2, invitation = NULL WHERE invitation = $1 "
                     "AND invited_at > now() - interval '" SCG_INVITATION_DAYS " days' "
                     "RETURNING id, name",
                     SCG_ARGS(code_hash.text, hash), error);
    if (row == NULL)
        return false;
    if (PQntuples(row) == 0)
        return scg_fail(error, SCG_ERROR_FORBIDDEN,
                        "the invitation is unknown, used, or more than " SCG_INVITATION_DAYS
                        " days old; sign in with your password, or ask for a new one");
    return reply_signed_in(request, body, transaction, scg_db_int(row, 0, 0),
                           scg_db_text(row, 0, 1), error);
}

static bool finish_signup(ScgRequest *request, const ScgPasswordResult *result, GError **error)
{
    g_autoptr(json_t) body = scg_request_object(request, error);
    g_autoptr(ScgTransaction) transaction = body != NULL ? scg_db_begin(request->db, error) : NULL;
    if (transaction == NULL)
        return false;
    if (scg_json_string(body, "invitation") != NULL)
        return accept_invitation(request, body, transaction, result->hash, error);
    ScgNewAccount account = {
        .name = scg_json_string(body, "name"), .role = "scholar", .password_hash = result->hash};
    gint64 id = scg_add_account(request->db, &account, error);
    return id != 0 && reply_signed_in(request, body, transaction, id, account.name, error);
}

static const ScgField SIGNUP_FIELDS[] = {
    {"name", SCG_FIELD_STRING, false},
    {"invitation", SCG_FIELD_STRING, false},
    {"password", SCG_FIELD_STRING, true},
    {"cookie", SCG_FIELD_BOOLEAN, false},
    {0},
};

static bool sign_up(ScgRequest *request, GError **error)
{
    g_autoptr(json_t) body = scg_request_object(request, error);
    if (body == NULL)
        return false;
    const char *name = scg_json_string(body, "name");
    const char *code = scg_json_string(body, "invitation");
    if ((name == NULL) == (code == NULL))
        return scg_fail(error, SCG_ERROR_INVALID,
                        "give a \"name\" or an \"invitation\", which has its own name");
    const char *policy = scg_service_config(request->gateway->service)->signup;
    if (name != NULL && !g_str_equal(policy, "open")) {
        scg_reply_problem(request, 403,
                          "sign-up is %s here; ask for an account, or the administrator can set "
                          "signup = open under [accounts]",
                          g_str_equal(policy, "off") ? "off" : "by invitation");
        return true;
    }
    if (name != NULL && !scg_check_name("a user", name, error))
        return false;
    ScgPasswordWork work = {.chosen = scg_json_string(body, "password")};
    return !may_attempt(request, name != NULL ? name : code) ||
           scg_passwords_work(request, work, finish_signup, error);
}

static bool get_me(ScgRequest *request, GError **error)
{
    PGresult *rows = scg_db_query(request->db, SCG_SELECT_OWN_ACCOUNT,
                                  SCG_ARGS(SCG_INT(request->caller.account)), error);
    return scg_reply_row(request, rows, "user", request->caller.name, error);
}

/* Whoever knew the old password may have signed in with it, so those tokens go. */
static bool finish_password(ScgRequest *request, const ScgPasswordResult *result, GError **error)
{
    if (!result->right)
        return scg_fail(error, SCG_ERROR_FORBIDDEN, "the present password is wrong");
    g_autoptr(PGresult) row = scg_db_query(
        request->db,
        "WITH changed AS (UPDATE account SET password = $2, invitation = NULL"
        "                 WHERE id = $1 AND password IS NOT DISTINCT FROM $4 RETURNING id),"
        "signed_out AS (DELETE FROM token WHERE account_id IN (TABLE changed)"
        "               AND scholar_id IS NULL AND id <> $3 AND $4 IS NOT NULL RETURNING id) "
        "SELECT json_build_object('revoked', (SELECT count(*) FROM signed_out)) FROM changed",
        SCG_ARGS(SCG_INT(request->caller.account), result->hash, SCG_INT(request->caller.token),
                 result->stored),
        error);
    if (row != NULL && PQntuples(row) == 0)
        return scg_fail(error, SCG_ERROR_CONFLICT, "the password was changed meanwhile");
    return row != NULL && scg_reply_json_text(request, 200, scg_db_text(row, 0, 0));
}

static const ScgField PASSWORD_FIELDS[] = {
    {"password", SCG_FIELD_STRING, true},
    {"present_password", SCG_FIELD_STRING, false},
    {0},
};

static bool put_password(ScgRequest *request, GError **error)
{
    g_autoptr(json_t) body = scg_request_object(request, error);
    return body != NULL &&
           check_password(request, request->caller.name, scg_json_string(body, "present_password"),
                          scg_json_string(body, "password"), finish_password, error);
}

const ScgRoute scg_routes_sessions[] = {
    {.method = "POST",
     .pattern = "/signup",
     .access = SCG_ACCESS_PUBLIC,
     .summary = "Make an account, or take up an invitation, and get a token",
     .body = SCG_BODY_SMALL,
     .fields = SIGNUP_FIELDS,
     .handler = sign_up},
    {.method = "POST",
     .pattern = "/login",
     .access = SCG_ACCESS_PUBLIC,
     .summary = "Get a token for a name and its password",
     .body = SCG_BODY_SMALL,
     .fields = LOGIN_FIELDS,
     .handler = log_in},
    {.method = "GET",
     .pattern = "/me",
     .access = SCG_ACCESS_SIGNED_IN,
     .summary = "The caller's account, and their labs",
     .handler = get_me},
    {.method = "PUT",
     .pattern = "/me/password",
     .access = SCG_ACCESS_SIGNED_IN,
     .summary = "Set the caller's password, and revoke their other tokens but for avatars'",
     .body = SCG_BODY_SMALL,
     .fields = PASSWORD_FIELDS,
     .handler = put_password},
    {0},
};
