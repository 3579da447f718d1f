/* What users see of each other. Whose an avatar is stays with the lab's owner. */
#include "gateway/accounts/visibility.h"
#include "gateway/http/router.h"

enum { MAX_PARTS = 16 };

static bool get_profile(ScgRequest *request, GError **error)
{
    static const char sql[] =
        "SELECT to_json(shown) FROM ("
        "    SELECT a.name, a.persona AS character, a.created_at,"
        "           ARRAY(SELECT name FROM lab WHERE owner_id = a.id"
        "                 AND ($2 OR may_read_lab(lab, $3)) ORDER BY name LIMIT 1000) AS owns,"
        "           ARRAY(SELECT json_build_object('lab', lab.name, 'strength', strength,"
        "                                          'encounters', coalesce(encounters, 0))"
        "                 FROM scholar s JOIN lab ON lab.id = s.lab_id"
        "                 LEFT JOIN standing ON scholar_id = s.id"
        "                 WHERE s.account_id = a.id AND s.kind = 'person' AND s.version > 0"
        "                 AND ($2 OR may_read_lab(lab, $3)) ORDER BY lab.name LIMIT 1000) AS plays"
        "    FROM account a WHERE lower(a.name) = lower($1)) shown";
    const char *name = scg_request_param(request, "user");
    PGresult *rows = scg_db_query(
        request->db, sql, SCG_ARGS(name, SCG_IS_ADMIN(request), SCG_READER(request)), error);
    return scg_reply_row(request, rows, "user", name, error);
}

static bool is_word(const char *text)
{
    return text != NULL && g_regex_match_simple("^[a-z]{1,16}\\z", text, 0, 0);
}

static const ScgField CHARACTER_FIELDS[] = {{"character", SCG_FIELD_OBJECT, true}, {0}};

/* The web app knows the parts, and draws them. */
static bool put_character(ScgRequest *request, GError **error)
{
    g_autoptr(json_t) body = scg_request_object(request, error);
    if (body == NULL)
        return false;
    json_t *character = json_object_get(body, "character");
    bool is_valid = json_object_size(character) <= MAX_PARTS;
    const char *part;
    json_t *choice;
    json_object_foreach(character, part, choice)
    {
        is_valid = is_valid && is_word(part) && is_word(json_string_value(choice));
    }
    if (!is_valid)
        return scg_fail(error, SCG_ERROR_INVALID,
                        "a character has up to %d members {PART: CHOICE}, both words of up to 16 "
                        "letters from a to z",
                        MAX_PARTS);
    g_autofree char *text = scg_json_text(character);
    return scg_db_run(request->db, "UPDATE account SET persona = $2 WHERE id = $1",
                      SCG_ARGS(SCG_INT(request->caller.account), text), error) &&
           scg_reply_json(request, 200, g_steal_pointer(&body));
}

const ScgRoute scg_routes_profiles[] = {
    {.method = "GET",
     .pattern = "/users/{user}",
     .access = SCG_ACCESS_SIGNED_IN,
     .summary = "A user's character, and the labs that they own or play in person",
     .handler = get_profile},
    {.method = "PUT",
     .pattern = "/me/character",
     .access = SCG_ACCESS_SIGNED_IN,
     .summary = "Set the figure on the caller's profile",
     .body = SCG_BODY_SMALL,
     .fields = CHARACTER_FIELDS,
     .handler = put_character},
    {0},
};
