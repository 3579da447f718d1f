/* Help in writing a lab and its claims. None of it changes a lab. */
#include "base/paths.h"
#include "formats/read.h"
#include "gateway/push.h"
#include "gateway/render.h"
#include "gateway/router.h"
#include "gateway/values.h"
#include "store/blob.h"
#include "value/json.h"

/* As many as /values takes. */
enum { EDGES_PER_UPLOAD_MB = 41000 };

/* Adds the files below `folder`, with `prefix` before their names. */
static bool add_files(const char *folder, const char *prefix, json_t *files, GError **error)
{
    g_autoptr(GDir) listing = g_dir_open(folder, 0, error);
    for (const char *name; listing != NULL && (name = g_dir_read_name(listing)) != NULL;) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        bool is_folder = g_file_test(path, G_FILE_TEST_IS_DIR);
        g_autofree char *key = g_strconcat(prefix, name, is_folder ? "/" : "", NULL);
        g_autofree char *text = NULL;
        if (!(is_folder ? add_files(path, key, files, error)
                        : g_file_get_contents(path, &text, NULL, error)))
            return false;
        if (!is_folder)
            json_object_set_new(files, key, json_string(text));
    }
    return listing != NULL;
}

static bool get_starter(ScgRequest *request, GError **error)
{
    g_autofree char *folder = scg_path_shared("starter-lab");
    g_autoptr(json_t) files = json_object();
    return add_files(folder, "", files, error) &&
           scg_reply_json(request, 200, json_pack("{sO}", "files", files));
}

static const ScgField CHECK_FIELDS[] = {
    {"name", SCG_FIELD_STRING, true},
    {"files", SCG_FIELD_OBJECT, true},
    {0},
};

static bool check_lab(ScgRequest *request, GError **error)
{
    g_autoptr(json_t) body = scg_request_object(request, error);
    json_t *report = body != NULL ? scg_check_draft(request, scg_json_string(body, "name"),
                                                    json_object_get(body, "files"), error)
                                  : NULL;
    return report != NULL && scg_reply_json(request, 200, report);
}

static ScgReading *read_body(const ScgRequest *request, GError **error)
{
    static const char *const types[] = {"graph", "digraph", "dag", "cnf", "qbf", NULL};
    static const ScgKind kinds[] = {SCG_KIND_GRAPH, SCG_KIND_DIGRAPH, SCG_KIND_DAG, SCG_KIND_CNF,
                                    SCG_KIND_QBF};
    const char *word = scg_request_param(request, "type");
    int type = 0;
    if (!scg_choose_word("type", word != NULL ? word : "", types, &type, error))
        return NULL;
    size_t upload_mb = (size_t)scg_service_config(request->gateway->service)->max_upload_mb;
    const GString *bytes = request->body;
    /* JSON is parsed whole before its edges are counted. */
    const char *start = bytes->str + strspn(bytes->str, "\xef\xbb\xbf \t\r\n");
    if ((*start == '{' || *start == '[') &&
        !scg_check_json_size(start, upload_mb * EDGES_PER_UPLOAD_MB * 3, error))
        return NULL;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) turn = scg_wait_to_read(bytes->len);
    ScgReadLimits limits = {.max_edges = upload_mb * EDGES_PER_UPLOAD_MB};
    ScgReading *reading = scg_read_value(bytes->str, bytes->len, scg_type_basic(kinds[type]),
                                         scg_request_param(request, "columns"), &limits, error);
    if (reading == NULL && g_error_matches(*error, SCG_ERROR, SCG_ERROR_LIMIT) &&
        strstr((*error)->message, "SCG_MAX_EDGES") != NULL) {
        g_clear_error(error);
        scg_fail(error, SCG_ERROR_LIMIT,
                 "the graph is past the limit of %zu edges; the administrator can raise "
                 "max_upload_mb under [http]",
                 limits.max_edges);
    }
    return reading;
}

static bool read_file(ScgRequest *request, GError **error)
{
    g_autoptr(ScgReading) reading = read_body(request, error);
    if (reading == NULL)
        return false;
    g_autofree char *text = scg_value_text(reading->value);
    ScgHash hash = scg_hash(text, strlen(text));
    if (strlen(text) > SCG_VALUE_INLINE_BYTES &&
        !(scg_blob_put_for(request->db, request->caller.account, text, &hash, error) &&
          scg_db_run(request->db, "INSERT INTO upload VALUES ($1, $2) ON CONFLICT DO NOTHING",
                     SCG_ARGS(hash.text, SCG_INT(request->caller.account)), error)))
        return false;
    g_autoptr(json_t) nodes = reading->names != NULL ? json_array() : json_null();
    for (char **name = reading->names; name != NULL && *name != NULL; name++)
        json_array_append_new(nodes, json_string(*name));
    g_autofree char *nodes_text = scg_json_text(nodes);
    GString *body = g_string_new("{\"value\":");
    scg_value_write_brief(reading->value, body, NULL);
    scg_write_string_member(body, "hash", hash.text);
    scg_write_string_member(body, "summary", reading->summary);
    scg_write_json_member(body, "nodes", nodes_text);
    return scg_reply_body(request, 200, "application/json", g_string_append_c(body, '}'));
}

const ScgRoute scg_routes_drafts[] = {
    {.method = "GET",
     .pattern = "/starter-lab",
     .access = SCG_ACCESS_ANYONE,
     .summary = "The files of a small working lab, to start from",
     .handler = get_starter},
    {.method = "POST",
     .pattern = "/checks",
     .access = SCG_ACCESS_OWNER_ROLE,
     .summary = "Compile a lab's files, and list every problem with its line and column",
     .body = SCG_BODY_SMALL,
     .fields = CHECK_FIELDS,
     .handler = check_lab},
    {.method = "POST",
     .pattern = "/readings",
     .access = SCG_ACCESS_SIGNED_IN,
     .summary = "Read a graph or formula file as a value",
     .query = "type columns",
     .body = SCG_BODY_FILE,
     .handler = read_file},
    {0},
};
