/* lab.c - what a compiled lab tells of itself. */
#include "lang/problem.h"
#include "lang/program.h"

const char *scg_lab_name(const ScgLab *lab)
{
    return scg_source_name(lab->source);
}

const ScgSource *scg_lab_source(const ScgLab *lab)
{
    return lab->source;
}

const ScgLabSettings *scg_lab_settings(const ScgLab *lab)
{
    return &lab->settings;
}

void scg_lab_cap_budget(ScgLab *lab)
{
    enum { MAX_STEPS = 100000000, MAX_MB = 256 };
    ScgLabSettings *settings = &lab->settings;
    lab->budget_is_capped |= settings->budget_steps > MAX_STEPS || settings->memory_mb > MAX_MB;
    settings->budget_steps = MIN(settings->budget_steps, MAX_STEPS);
    settings->memory_mb = MIN(settings->memory_mb, MAX_MB);
}

bool scg_lab_budget_is_capped(const ScgLab *lab)
{
    return lab->budget_is_capped;
}

const char *scg_lab_class(const ScgLab *lab)
{
    bool bivalent = true;
    for (guint i = 0; i < lab->families->len; i++) {
        const Decl *family = lab->families->pdata[i];
        if (family->stronger != NULL)
            return "optimisation";
        bivalent &= !scg_may_be_indeterminate(family->start);
    }
    return bivalent ? "bivalent" : "standard";
}

char **scg_lab_extern_names(const ScgLab *lab)
{
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    for (guint i = 0; i < lab->decls->len; i++) {
        const Decl *decl = lab->decls->pdata[i];
        if (decl->kind == DECL_EXTERN && decl->offer == NULL)
            g_strv_builder_add(names, decl->name);
    }
    return g_strv_builder_end(names);
}

const char *scg_lab_extern_offer(const ScgLab *lab, const char *name)
{
    const Decl *decl = g_hash_table_lookup(lab->names, name);
    return decl != NULL ? decl->offer : NULL;
}

static void add_needs(const ScgLab *lab, GTree *offers)
{
    for (guint i = 0; i < lab->decls->len; i++) {
        const Decl *decl = lab->decls->pdata[i];
        if (decl->kind == DECL_EXTERN && decl->offer != NULL)
            g_tree_insert(offers, (void *)decl->offer, NULL);
    }
}

char **scg_lab_needs(const ScgLab *lab)
{
    g_autoptr(GTree) offers = g_tree_new((GCompareFunc)g_strcmp0);
    add_needs(lab, offers);
    for (guint i = 0; lab->owned_labs != NULL && i < lab->owned_labs->len; i++)
        add_needs(lab->owned_labs->pdata[i], offers);
    g_autoptr(GStrvBuilder) needs = g_strv_builder_new();
    for (GTreeNode *node = g_tree_node_first(offers); node != NULL; node = g_tree_node_next(node))
        g_strv_builder_add(needs, g_tree_node_key(node));
    return g_strv_builder_end(needs);
}

bool scg_is_extern_offer(const char *text)
{
    return g_regex_match_simple("^(?!referee/)\\w[\\w.-]{0,63}/\\w[\\w.-]{0,63}\\z", text,
                                G_REGEX_RAW, 0);
}

size_t scg_lab_family_count(const ScgLab *lab)
{
    return lab->families->len;
}

const ScgFamily *scg_lab_family_at(const ScgLab *lab, size_t index)
{
    return lab->families->pdata[index];
}

/* The last claim, or else the last reduction. */
static const Decl *default_family(const ScgLab *lab)
{
    const Decl *chosen = NULL;
    for (guint i = 0; i < lab->families->len; i++) {
        const Decl *family = lab->families->pdata[i];
        if (family->kind == DECL_CLAIM || chosen == NULL || chosen->kind == DECL_REDUCE)
            chosen = family;
    }
    return chosen;
}

const ScgFamily *scg_lab_family(const ScgLab *lab, const char *name, GError **error)
{
    if (lab->families->len == 0)
        return scg_fail_null(error, SCG_ERROR_NOT_FOUND,
                             "the lab \"%s\" has no claim; it can only be imported",
                             scg_lab_name(lab));
    if (name == NULL)
        return default_family(lab);
    for (guint i = 0; i < lab->families->len; i++)
        if (g_str_equal(scg_family_name(lab->families->pdata[i]), name))
            return lab->families->pdata[i];
    g_autoptr(GString) names = g_string_new(NULL);
    for (guint i = 0; i < lab->families->len; i++)
        g_string_append_printf(names, "%s%s", i > 0 ? ", " : "",
                               scg_family_name(lab->families->pdata[i]));
    return scg_fail_null(error, SCG_ERROR_NOT_FOUND,
                         "the lab \"%s\" has no family \"%s\"; it has %s", scg_lab_name(lab), name,
                         names->str);
}

size_t scg_visible_variables(const Place *place, const Variable **visible)
{
    size_t count = 0;
    for (const Variable *variable = place->scope; variable != NULL; variable = variable->outer) {
        size_t inner = 0;
        while (inner < count && !g_str_equal(visible[inner]->name, variable->name))
            inner++;
        if (inner == count)
            visible[count++] = variable;
    }
    return count;
}

static json_t *variable_json(const Variable *variable)
{
    g_autofree char *type = scg_type_text(variable->type);
    return json_pack("{ss ss}", "name", variable->name, "type", type);
}

static json_t *params_json(const Decl *family)
{
    json_t *params = json_array();
    for (size_t i = 0; i < scg_family_param_count(family); i++) {
        const Variable *variable = family->params[i]->variable;
        g_autofree char *domain = scg_node_text(variable->domain, G_MAXUINT16);
        json_t *param = variable_json(variable);
        json_object_set_new(param, "domain", json_string(domain));
        json_array_append_new(params, param);
    }
    return params;
}

static json_t *point_json(const Place *place)
{
    const Variable *visible[MAX_VARIABLES];
    json_t *bindings = json_array();
    for (size_t i = scg_visible_variables(place, visible); i-- > 0;)
        if (!scg_slots_have(&place->secrets[scg_role_swapped(place->chooser, true)],
                            visible[i]->slot))
            json_array_append_new(bindings, variable_json(visible[i]));
    bool is_value = place->kind == PLACE_CHOOSE;
    g_autofree char *type = is_value ? scg_type_text(place->node->variable->type) : NULL;
    return json_pack("{ss ss s[] ss? sb ss? so}", "name", place->point, "kind",
                     is_value ? "value" : "branch", "movers", "expects", place->expects, "secret",
                     is_value && place->node->secret, "type", type, "bindings", bindings);
}

static json_t *points_json(const Decl *family)
{
    json_t *points = json_array();
    g_autoptr(GHashTable) listed = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) visits = scg_reachable_points(family->start);
    for (guint i = 0; i < visits->len; i++) {
        Visit visit = g_array_index(visits, Visit, i);
        json_t *point = g_hash_table_lookup(listed, visit.place);
        if (point == NULL) {
            point = point_json(visit.place);
            json_array_append_new(points, point);
            g_hash_table_insert(listed, (Place *)visit.place, point);
        }
        json_t *movers = json_object_get(point, "movers");
        if (scg_role_swapped(visit.place->chooser, visit.swapped) == SCG_VERIFIER)
            json_array_insert_new(movers, 0, json_string("verifier"));
        else
            json_array_append_new(movers, json_string("falsifier"));
    }
    return points;
}

bool scg_lab_points_fit(const ScgLab *lab, size_t most)
{
    size_t parts = 0;
    for (guint i = 0; i < lab->families->len && parts <= most; i++) {
        const Decl *family = lab->families->pdata[i];
        g_autoptr(GArray) visits = scg_reachable_points(family->start);
        for (guint k = 0; k < visits->len; k++)
            parts += 1 + g_array_index(visits, Visit, k).place->decl->slot_count;
    }
    return parts <= most;
}

static json_t *lifts_json(const Decl *reduction)
{
    json_t *lifts = json_array();
    for (size_t i = 0; i < reduction->lift_count; i++) {
        const Lift *lift = &reduction->lifts[i];
        json_t *reads = json_array();
        for (unsigned slot = (unsigned)reduction->param_count; slot < reduction->slot_count; slot++)
            if (scg_slots_have(&lift->term->uses, slot))
                json_array_append_new(reads, json_string(reduction->variables[slot]->name));
        json_array_append_new(lifts, json_pack("{ss so}", "point", lift->point, "reads", reads));
    }
    return lifts;
}

static json_t *side_json(const Decl *family)
{
    return json_pack("{ss ss}", "lab", scg_lab_name(family->lab), "family", family->name);
}

static json_t *family_json(const Decl *family, bool is_default)
{
    json_t *provable = json_array();
    if (scg_can_win_unopposed(family->start, SCG_VERIFIER))
        json_array_append_new(provable, json_string("true"));
    if (scg_can_win_unopposed(family->start, SCG_FALSIFIER))
        json_array_append_new(provable, json_string("false"));
    json_t *reduction = NULL;
    if (family->kind == DECL_REDUCE)
        reduction = json_pack("{ss sb so so so}", "relation", family->body->op->text,
                              "source_is_left", family->source_is_left, "source",
                              side_json(scg_reduction_source(family)), "target",
                              side_json(scg_reduction_target(family)), "lifts", lifts_json(family));
    ScgHash shape = scg_family_shape(family);
    return json_pack("{ss ss sb ss sb so so so so* ss}", "name", family->name, "kind",
                     reduction != NULL ? "reduction" : "claim", "default", is_default, "text",
                     family->text, "optimisation", family->stronger != NULL, "params",
                     params_json(family), "provable", provable, "points", points_json(family),
                     "reduction", reduction, "shape", shape.text);
}

json_t *scg_lab_families_json(const ScgLab *lab)
{
    json_t *families = json_array();
    const Decl *chosen = default_family(lab);
    for (guint i = 0; i < lab->families->len; i++)
        json_array_append_new(
            families, family_json(lab->families->pdata[i], lab->families->pdata[i] == chosen));
    return families;
}
