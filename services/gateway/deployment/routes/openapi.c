/* The API's description, made from the table of routes. */
#include "gateway/http/router.h"

static const char *const ACCESS_WORDS[] = {
    [SCG_ACCESS_ADMIN] = "admin",           [SCG_ACCESS_LAB_OWNER] = "lab-owner",
    [SCG_ACCESS_LAB_MEMBER] = "lab-member", [SCG_ACCESS_LAB_READER] = "lab-reader",
    [SCG_ACCESS_OWNER_ROLE] = "owner-role", [SCG_ACCESS_SIGNED_IN] = "signed-in",
    [SCG_ACCESS_ANYONE] = "anyone",         [SCG_ACCESS_PUBLIC] = "public",
};

static const char *const TYPE_WORDS[] = {
    [SCG_FIELD_STRING] = "string", [SCG_FIELD_INTEGER] = "integer", [SCG_FIELD_BOOLEAN] = "boolean",
    [SCG_FIELD_ARRAY] = "array",   [SCG_FIELD_OBJECT] = "object",
};

static void add_parameter(json_t *parameters, const char *name, size_t length, bool in_path)
{
    json_array_append_new(parameters, json_pack("{ss% ss sb s{ss}}", "name", name, length, "in",
                                                in_path ? "path" : "query", "required", in_path,
                                                "schema", "type", "string"));
}

static json_t *describe_parameters(const ScgRoute *route)
{
    json_t *parameters = json_array();
    for (const char *name = route->pattern; (name = strchr(name, '{')) != NULL; name++)
        add_parameter(parameters, name + 1, strcspn(name + 1, "}"), true);
    g_auto(GStrv) names = g_strsplit(route->query != NULL ? route->query : "", " ", -1);
    for (char **name = names; *name != NULL; name++)
        add_parameter(parameters, *name, strlen(*name), false);
    return parameters;
}

static json_t *describe_body(const ScgField *fields)
{
    if (fields == NULL)
        return json_object();
    json_t *properties = json_object();
    json_t *required = json_array();
    for (const ScgField *field = fields; field->name != NULL; field++) {
        json_object_set_new(properties, field->name,
                            json_pack("{ss}", "type", TYPE_WORDS[field->type]));
        if (field->required)
            json_array_append_new(required, json_string(field->name));
    }
    return json_pack("{ss so so sb}", "type", "object", "properties", properties, "required",
                     required, "additionalProperties", false);
}

static json_t *describe_security(ScgAccess access)
{
    json_t *choices = access == SCG_ACCESS_PUBLIC ? json_array() : json_pack("[{s[]}]", "token");
    if (access == SCG_ACCESS_LAB_READER || access == SCG_ACCESS_ANYONE)
        json_array_append_new(choices, json_object());
    return choices;
}

static json_t *describe_route(const ScgRoute *route)
{
    json_t *operation = json_pack(
        "{ss ss sb so so s{s{ss} s{ss}}}", "summary", route->summary, "x-access",
        ACCESS_WORDS[route->access], "x-avatar-token", route->for_avatars, "security",
        describe_security(route->access), "parameters", describe_parameters(route), "responses",
        "200", "description", "Done; docs/reference/api.md gives the answer's members", "default",
        "$ref", "#/components/responses/Problem");
    if (route->body == SCG_BODY_FILE)
        json_object_set_new(
            operation, "requestBody",
            json_pack("{sb s{s{}}}", "required", true, "content", "application/octet-stream"));
    else if (route->body != SCG_BODY_NONE)
        json_object_set_new(operation, "requestBody",
                            json_pack("{sb s{s{so}}}", "required", true, "content",
                                      "application/json", "schema", describe_body(route->fields)));
    return operation;
}

static bool get_openapi(ScgRequest *request, GError **error)
{
    static const char frame[] =
        "{\"openapi\": \"3.1.0\","
        " \"info\": {\"title\": \"scg\", \"version\": \"" SCG_VERSION "\"},"
        " \"servers\": [{\"url\": \"" SCG_API_PREFIX "\"}],"
        " \"paths\": {},"
        " \"components\": {"
        "   \"securitySchemes\": {\"token\": {\"type\": \"http\", \"scheme\": \"bearer\"}},"
        "   \"responses\": {\"Problem\": {"
        "     \"description\": \"A refusal, as RFC 9457 has it\","
        "     \"content\": {\"application/problem+json\": {\"schema\": {"
        "       \"type\": \"object\","
        "       \"properties\": {\"type\": {\"type\": \"string\"},"
        "                        \"title\": {\"type\": \"string\"},"
        "                        \"status\": {\"type\": \"integer\"},"
        "                        \"detail\": {\"type\": \"string\"}}}}}}}}}";
    json_t *document = scg_json_parse(frame, strlen(frame), error);
    if (document == NULL)
        return false;
    json_t *paths = json_object_get(document, "paths");
    for (const ScgRoute *const *list = scg_route_lists; *list != NULL; list++) {
        for (const ScgRoute *route = *list; route->method != NULL; route++) {
            if (json_object_get(paths, route->pattern) == NULL)
                json_object_set_new(paths, route->pattern, json_object());
            g_autofree char *method = g_ascii_strdown(route->method, -1);
            json_object_set_new(json_object_get(paths, route->pattern), method,
                                describe_route(route));
        }
    }
    return scg_reply_json(request, 200, document);
}

const ScgRoute scg_routes_openapi[] = {
    {.method = "GET",
     .pattern = "/openapi.json",
     .access = SCG_ACCESS_PUBLIC,
     .summary = "This description",
     .handler = get_openapi},
    {0},
};
