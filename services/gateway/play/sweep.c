#include "gateway/play/sweep.h"

#include "game/limit.h"
#include "gateway/accounts/visibility.h"
#include "gateway/http/handlers.h"
#include "gateway/labs/values.h"

enum { MAX_CLAIMS = 10000, MAX_TEXT_MB = 16 };

typedef struct {
    const ScgRequest *request;
    const ScgFamily *family;
    GPtrArray *names;   /* of the given parameters, in the family's order */
    GPtrArray *choices; /* for each, an array of ScgValue */
    size_t claims;
    size_t stored_bytes;
} Sweep;

static Sweep sweep_new(const ScgRequest *request, const ScgFamily *family)
{
    return (Sweep){.request = request,
                   .family = family,
                   .names = g_ptr_array_new(),
                   .choices = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref),
                   .claims = 1};
}

static void sweep_clear(Sweep *sweep)
{
    g_ptr_array_unref(sweep->names);
    g_ptr_array_unref(sweep->choices);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Sweep, sweep_clear)

static bool check_time(const Sweep *sweep, GError **error)
{
    return scg_request_in_time(sweep->request, "checking the parameters", "give fewer", error);
}

static ScgValue *read_value(Sweep *sweep, const json_t *json, const ScgType *type, GError **error)
{
    const char *hash = scg_json_value_reference(json);
    if (hash == NULL) {
        g_autoptr(ScgValue) plain = scg_value_from_json(json, error);
        return plain != NULL ? scg_value_cast(plain, type, error) : NULL;
    }
    g_autofree char *text = scg_visible_value(sweep->request, hash, error);
    if (text == NULL || !check_time(sweep, error))
        return NULL;
    gint64 limit_mb = scg_service_config(sweep->request->gateway->service)->max_upload_mb;
    sweep->stored_bytes += strlen(text);
    if (sweep->stored_bytes > (size_t)limit_mb << 20)
        return scg_fail_null(error, SCG_ERROR_LIMIT,
                             "the values together are past the limit of %" G_GINT64_FORMAT
                             " MiB; the administrator can raise max_upload_mb under [http]",
                             limit_mb);
    return scg_read_uploaded_value(sweep->request, text, type, error);
}

static bool add_parameter(Sweep *sweep, size_t index, const json_t *values, GError **error)
{
    const char *name = scg_family_param_name(sweep->family, index);
    if (json_array_size(values) == 0)
        return scg_fail(error, SCG_ERROR_INVALID, "the sweep of %s must be an array of values",
                        name);
    sweep->claims *= json_array_size(values);
    if (sweep->claims > MAX_CLAIMS)
        return scg_fail(error, SCG_ERROR_LIMIT,
                        "the sweep is past the limit of %d combinations; narrow it", MAX_CLAIMS);
    GPtrArray *choices = g_ptr_array_new_with_free_func((GDestroyNotify)scg_value_unref);
    g_ptr_array_add(sweep->names, (char *)name);
    g_ptr_array_add(sweep->choices, choices);
    for (size_t i = 0; i < json_array_size(values); i++) {
        ScgValue *value = read_value(sweep, json_array_get(values, i),
                                     scg_family_param_type(sweep->family, index), error);
        if (value == NULL) {
            g_prefix_error(error, "parameter %s: ", name);
            return false;
        }
        g_ptr_array_add(choices, value);
    }
    return true;
}

static bool check_names(const ScgFamily *family, json_t *given, GError **error)
{
    const char *name;
    json_t *value;
    json_object_foreach(given, name, value)
    {
        if (scg_family_param_find(family, name, error) == NULL)
            return false;
    }
    return true;
}

static bool add_parameters(Sweep *sweep, json_t *fixed, json_t *swept, GError **error)
{
    if (!check_names(sweep->family, fixed, error) || !check_names(sweep->family, swept, error))
        return false;
    for (size_t i = 0; i < scg_family_param_count(sweep->family); i++) {
        const char *name = scg_family_param_name(sweep->family, i);
        json_t *one = json_object_get(fixed, name);
        json_t *many = json_object_get(swept, name);
        if (one != NULL && many != NULL)
            return scg_fail(error, SCG_ERROR_INVALID, "%s is both fixed and swept", name);
        g_autoptr(json_t) values = one != NULL ? json_pack("[O]", one) : json_incref(many);
        if (values != NULL && !add_parameter(sweep, i, values, error))
            return false;
    }
    return true;
}

static ScgValue *combination(const Sweep *sweep, size_t number)
{
    guint count = sweep->names->len;
    g_autofree ScgValue **fields = g_new(ScgValue *, count);
    for (guint i = count; i-- > 0;) {
        const GPtrArray *choices = sweep->choices->pdata[i];
        fields[i] = scg_value_ref(choices->pdata[number % choices->len]);
        number /= choices->len;
    }
    return scg_value_record((const char *const *)sweep->names->pdata, fields, count);
}

/* A guard is left to the referee if it calls an extern, or takes more than the gateway's budget. */
static bool check_domains(const Sweep *sweep, ScgValue *given, GError **error)
{
    g_autoptr(GError) problem = NULL;
    g_autoptr(ScgValue) bound = scg_family_bind(sweep->family, given, false, NULL, &problem);
    if (bound != NULL || g_error_matches(problem, SCG_ERROR, SCG_ERROR_UNAVAILABLE) ||
        (g_error_matches(problem, SCG_ERROR, SCG_ERROR_LIMIT) &&
         scg_lab_budget_is_capped(scg_family_lab(sweep->family))))
        return check_time(sweep, error);
    if (sweep->claims > 1) {
        g_autofree char *which = scg_value_describe(given, 100);
        g_prefix_error(&problem, "at %s: ", which);
    }
    return scg_fail(error, SCG_ERROR_INVALID, "%s", problem->message);
}

json_t *scg_expand_sweep(const ScgRequest *request, const ScgFamily *family, json_t *fixed,
                         json_t *swept, GHashTable *large, GError **error)
{
    g_auto(Sweep) sweep = sweep_new(request, family);
    if (!add_parameters(&sweep, fixed, swept, error))
        return NULL;
    g_autoptr(json_t) texts = json_array();
    size_t bytes = 0;
    for (size_t number = 0; number < sweep.claims; number++) {
        g_autoptr(ScgValue) given = combination(&sweep, number);
        if (!check_domains(&sweep, given, error))
            return NULL;
        g_autofree char *text = scg_params_text(given, large);
        bytes += strlen(text);
        if (bytes > (size_t)MAX_TEXT_MB << 20)
            return scg_fail_null(error, SCG_ERROR_LIMIT,
                                 "the sweep, written out, is past the limit of %d MiB; narrow it",
                                 MAX_TEXT_MB);
        json_array_append_new(texts, json_string(text));
    }
    return g_steal_pointer(&texts);
}

bool scg_check_proposal_size(const ScgRequest *request, const ScgFamily *family, json_t *fixed,
                             GError **error)
{
    g_auto(Sweep) sweep = sweep_new(request, family);
    if (!add_parameters(&sweep, fixed, NULL, error))
        return false;
    g_autoptr(ScgValue) given = combination(&sweep, 0);
    return scg_limit_check_claim(family, given, NULL, error);
}
