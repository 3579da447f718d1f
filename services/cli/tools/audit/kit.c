#include "cli/tools/audit/kit.h"

#include "base/paths.h"
#include "externs/book.h"
#include "sandbox/sandbox.h"
#include "store/blob.h"
#include "value/json.h"

enum { MAX_CHILDREN = 8, MAX_VALUE_BYTES = 32 << 20 };

struct ScgKit {
    ScgDb *db;
    GError *outage;
    ScgSandbox *sandbox;
    ScgCallBook *book;
    ScgHost host; /* the book's, watched */
    bool hindered;
    char *bundle;
    ScgLab *lab;
    GHashTable *values; /* by hash and type */
    size_t value_bytes;
    struct {
        const ScgFamily *family;
        char *text;
        ScgValue *params;
    } last_claim;
};

static ScgValue *watched(ScgKit *kit, ScgValue *value, GError *problem, GError **error)
{
    kit->hindered |= g_error_matches(problem, SCG_ERROR, SCG_ERROR_UNAVAILABLE) ||
                     g_error_matches(problem, SCG_ERROR, SCG_ERROR_TIMEOUT) ||
                     g_error_matches(problem, SCG_ERROR, SCG_ERROR_LIMIT);
    if (problem != NULL)
        g_propagate_error(error, problem);
    return value;
}

static ScgValue *call_extern(void *data, const ScgLab *lab, const char *name, ScgValue *arguments,
                             GError **error)
{
    ScgKit *kit = data;
    const ScgHost *host = scg_call_book_host(kit->book);
    GError *problem = NULL;
    ScgValue *value = host->call_extern(host->data, lab, name, arguments, &problem);
    return watched(kit, value, problem, error);
}

static ScgValue *run_algo(void *data, const ScgLab *lab, ScgValue *algo, ScgValue *input,
                          gint64 *steps, GError **error)
{
    ScgKit *kit = data;
    const ScgHost *host = scg_call_book_host(kit->book);
    GError *problem = NULL;
    ScgValue *value = host->run_algo(host->data, lab, algo, input, steps, &problem);
    return watched(kit, value, problem, error);
}

ScgKit *scg_kit_new(const char *database_url)
{
    g_autofree char *program = scg_path_program("scg-sandbox");
    ScgKit *kit = g_new0(ScgKit, 1);
    kit->db = scg_db_new(database_url);
    kit->sandbox = scg_sandbox_new(program, MAX_CHILDREN);
    kit->book = scg_call_book_new(scg_sandbox_host(kit->sandbox), NULL, NULL);
    kit->host = (ScgHost){.call_extern = call_extern, .run_algo = run_algo, .data = kit};
    kit->values =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)scg_value_unref);
    return kit;
}

static void forget_claim(ScgKit *kit)
{
    g_clear_pointer(&kit->last_claim.params, scg_value_unref);
    g_clear_pointer(&kit->last_claim.text, g_free);
}

static void forget_lab(ScgKit *kit)
{
    forget_claim(kit);
    g_clear_pointer(&kit->lab, scg_lab_free);
    g_clear_pointer(&kit->bundle, g_free);
}

void scg_kit_free(ScgKit *kit)
{
    scg_call_book_free(kit->book);
    scg_sandbox_free(kit->sandbox);
    g_hash_table_unref(kit->values);
    forget_lab(kit);
    g_clear_error(&kit->outage);
    scg_db_free(kit->db);
    g_free(kit);
}

const ScgHost *scg_kit_host(const ScgKit *kit)
{
    return &kit->host;
}

bool scg_kit_load_answers(ScgKit *kit, const char *page, GError **error)
{
    return scg_call_book_load(kit->book, page, strlen(page), error);
}

static char *fetch(ScgKit *kit, const char *hash, GError **error)
{
    GError *cause = NULL;
    char *text = scg_blob_get(kit->db, hash, &cause);
    if (kit->outage == NULL && g_error_matches(cause, SCG_ERROR, SCG_ERROR_UNAVAILABLE))
        kit->outage = g_error_copy(cause);
    if (cause != NULL)
        g_propagate_error(error, cause);
    return text;
}

const ScgFamily *scg_kit_family(ScgKit *kit, const char *bundle, const char *name, GError **error)
{
    if (g_strcmp0(kit->bundle, bundle) != 0) {
        forget_lab(kit);
        g_autofree char *text = fetch(kit, bundle, error);
        kit->lab = text != NULL ? scg_lab_from_bundle(text, strlen(text), error) : NULL;
        if (kit->lab == NULL)
            return NULL;
        kit->bundle = g_strdup(bundle);
    }
    return scg_lab_family(kit->lab, name, error);
}

ScgValue *scg_kit_value(ScgKit *kit, const json_t *json, const ScgType *type, GError **error)
{
    const char *hash = scg_json_value_reference(json);
    if (hash == NULL)
        return scg_value_from_json(json, error);
    g_autofree char *type_text = type != NULL ? scg_type_text(type) : NULL;
    g_autofree char *key = g_strconcat(hash, " ", type_text, NULL);
    ScgValue *value = g_hash_table_lookup(kit->values, key);
    if (value != NULL)
        return scg_value_ref(value);
    g_autofree char *text = fetch(kit, hash, error);
    value = text != NULL ? scg_value_parse(text, strlen(text), type, error) : NULL;
    if (value == NULL)
        return NULL;
    /* Games come claim by claim, so what was used before is seldom wanted again. */
    if (kit->value_bytes > MAX_VALUE_BYTES) {
        g_hash_table_remove_all(kit->values);
        kit->value_bytes = 0;
    }
    kit->value_bytes += strlen(text);
    g_hash_table_insert(kit->values, g_steal_pointer(&key), scg_value_ref(value));
    return value;
}

static ScgValue *read_params(ScgKit *kit, const ScgFamily *family, const char *text, GError **error)
{
    g_autoptr(json_t) object = scg_json_parse(text, strlen(text), error);
    if (object == NULL)
        return NULL;
    size_t count = scg_family_param_count(family);
    g_autofree const char **names = g_new0(const char *, count + 1);
    g_autoptr(GPtrArray) values = g_ptr_array_new_with_free_func((GDestroyNotify)scg_value_unref);
    for (size_t i = 0; i < count; i++) {
        names[i] = scg_family_param_name(family, i);
        const json_t *field = json_object_get(object, names[i]);
        if (field == NULL)
            return scg_fail_null(error, SCG_ERROR_INVALID, "the claim lacks \"%s\"", names[i]);
        ScgValue *value = scg_kit_value(kit, field, scg_family_param_type(family, i), error);
        if (value == NULL)
            return NULL;
        g_ptr_array_add(values, value);
    }
    g_ptr_array_set_free_func(values, NULL);
    return scg_value_record(names, (ScgValue *const *)values->pdata, count);
}

ScgValue *scg_kit_claim(ScgKit *kit, const ScgFamily *family, const char *params, GError **error)
{
    if (kit->last_claim.family != family || g_strcmp0(kit->last_claim.text, params) != 0) {
        forget_claim(kit);
        g_autoptr(ScgValue) given = read_params(kit, family, params, error);
        kit->last_claim.params =
            given != NULL ? scg_family_bind(family, given, true, &kit->host, error) : NULL;
        if (kit->last_claim.params == NULL)
            return NULL;
        kit->last_claim.family = family;
        kit->last_claim.text = g_strdup(params);
    }
    return scg_value_ref(kit->last_claim.params);
}

bool scg_kit_was_hindered(ScgKit *kit)
{
    bool hindered = kit->hindered;
    kit->hindered = false;
    return hindered;
}

bool scg_kit_is_connected(const ScgKit *kit, GError **error)
{
    return kit->outage == NULL ||
           scg_fail(error, SCG_ERROR_UNAVAILABLE, "%s", kit->outage->message);
}
