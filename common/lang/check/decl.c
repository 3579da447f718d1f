/* decl.c - declarations, and the names that they bring into scope. */
#include "lang/check/checker.h"

Variable *scg_check_declare(Checker *checker, const Node *where, const char *name,
                            const ScgType *type)
{
    Decl *decl = checker->decl;
    if (decl->slot_count == MAX_VARIABLES) {
        (void)CHECK_FAIL(checker, where, "%s has more than %d variables; split it", decl->name,
                         MAX_VARIABLES);
        return NULL;
    }
    Variable *variable = scg_arena_alloc(checker->arena, sizeof(Variable));
    *variable = (Variable){name, type, decl->slot_count, .outer = checker->scope};
    decl->variables[decl->slot_count++] = variable;
    checker->scope = variable;
    return variable;
}

const Variable *scg_check_find_variable(const Checker *checker, const char *name)
{
    const Variable *variable = checker->scope;
    while (variable != NULL && !g_str_equal(variable->name, name))
        variable = variable->outer;
    return variable;
}

static void suggest_name(const Checker *checker, const char *what, Suggestion *suggestion)
{
    for (const Variable *variable = checker->scope; variable != NULL; variable = variable->outer)
        scg_suggestion_consider(suggestion, variable->name);
    g_autoptr(GList) declared = g_hash_table_get_keys(checker->lab->names);
    for (const GList *name = declared; name != NULL; name = name->next)
        if (!g_str_equal(name->data, suggestion->wanted))
            scg_suggestion_consider(suggestion, name->data);
    if (g_str_equal(what, "domain"))
        for (const char *const *name = SCG_BASIC_DOMAINS; *name != NULL; name++)
            scg_suggestion_consider(suggestion, *name);
    if (g_str_equal(what, "function")) {
        for (size_t i = 0; i < scg_builtin_count(); i++)
            scg_suggestion_consider(suggestion, scg_builtin_at(i)->name);
        scg_suggestion_consider(suggestion, "check");
        scg_suggestion_consider(suggestion, "score");
        scg_suggestion_consider(suggestion, "steps");
    }
}

const ScgType *scg_check_unknown(Checker *checker, const Node *node, const char *what)
{
    if (checker->decl->slot_count == MAX_VARIABLES && checker->problems->len > 0)
        return NULL;
    for (unsigned i = 0; i < checker->decl->slot_count && node->kind != NODE_CALL; i++)
        if (g_str_equal(checker->decl->variables[i]->name, node->name))
            return CHECK_FAIL(checker, node,
                              "\"%s\" is out of its binder's reach here; add brackets around all "
                              "that the binder should cover",
                              node->name);
    Suggestion suggestion = {.wanted = node->name};
    suggest_name(checker, what, &suggestion);
    g_autofree char *hint = scg_suggestion_text(&suggestion);
    const char *advice = g_str_equal(what, "domain")     ? "; declare it with \"type\""
                         : g_str_equal(what, "function") ? "; declare it with \"fun\" or \"extern\""
                                                         : "";
    return CHECK_FAIL(checker, node, "unknown %s \"%s\"%s", what, node->name,
                      *hint != '\0' ? hint : advice);
}

static Checker checker_for(const Checker *outer, Decl *decl)
{
    return (Checker){outer->arena, outer->lab, outer->problems, decl, .depth = outer->depth};
}

static void check_signature(const Checker *outer, Decl *decl)
{
    if (decl->signature != SIGNATURE_UNCHECKED)
        return;
    decl->signature = SIGNATURE_CHECKING;
    Checker checker = checker_for(outer, decl);
    for (size_t i = 0; i < decl->param_count; i++)
        scg_check_bind(&checker, decl->params[i], PLAYED);
    if (decl->result != NULL)
        scg_check_domain(&checker, decl->result);
    decl->signature = SIGNATURE_CHECKED;
}

Decl *scg_check_use_decl(Checker *checker, const Node *use, const char *name)
{
    Decl *decl = g_hash_table_lookup(checker->lab->names, name);
    if (decl->broken)
        return NULL;
    check_signature(checker, decl);
    if (g_hash_table_contains(checker->lab->ambiguous, name))
        (void)CHECK_FAIL(checker, use, "two imported labs declare \"%s\"; rename one", name);
    else if (decl->signature == SIGNATURE_CHECKING)
        (void)CHECK_FAIL(checker, use, "\"%s\" is defined in terms of itself", name);
    else
        return decl;
    return NULL;
}

static const Variable *params_scope(const Decl *decl)
{
    return decl->param_count > 0 ? decl->params[decl->param_count - 1]->variable : NULL;
}

static void check_order(Checker *checker, Decl *decl)
{
    const char *names[MAX_VARIABLES];
    const ScgType *types[MAX_VARIABLES];
    for (size_t i = 0; i < decl->param_count; i++) {
        const Variable *param = decl->params[i]->variable;
        if (param == NULL || param->type == NULL ||
            scg_check_find_variable(checker, param->name) != param)
            return;
        names[i] = param->name;
        types[i] = param->type;
    }
    const ScgType *record = scg_type_record(names, types, decl->param_count);
    decl->other = scg_check_declare(checker, decl->stronger, "other",
                                    scg_arena_keep_type(checker->arena, record));
    scg_check_expect(checker, decl->stronger, SCG_KIND_BOOL, COMPUTED);
    scg_check_expect(checker, decl->distance, SCG_KIND_REAL, COMPUTED);
}

static bool takes_just_params(const Decl *decl, const Node *side)
{
    SlotSet seen = {0};
    for (size_t i = 0; i < side->count; i++) {
        const Node *argument = side->kids[i];
        if (argument->kind != NODE_NAME || scg_slots_meet(&seen, &argument->uses))
            return false;
        scg_slots_merge(&seen, &argument->uses);
    }
    return side->count == decl->param_count;
}

static void check_reduction(Checker *checker, Decl *decl)
{
    const Node *body = decl->body;
    const Node *fault = body->kind == NODE_IFF || body->kind == NODE_IMPLIES ? NULL : body;
    for (size_t i = 0; i < 2 && fault == NULL; i++) {
        const Node *side = body->kids[i];
        if (side->type == NULL)
            return;
        if (side->kind != NODE_CALL || side->callee->kind != DECL_CLAIM)
            fault = side;
    }
    if (fault != NULL) {
        (void)CHECK_FAIL(checker, fault,
                         "a reduction relates two claims: A(...) iff B(...), or implies");
        return;
    }
    decl->source_is_left = takes_just_params(decl, body->kids[0]);
    if (!decl->source_is_left && !takes_just_params(decl, body->kids[1]))
        (void)CHECK_FAIL(checker, body,
                         "one side must take just the reduction's parameters, each of them once");
}

static void check_body(const Checker *outer, Decl *decl)
{
    Checker checker = checker_for(outer, decl);
    checker.scope = params_scope(decl);
    scg_check_expect(&checker, decl->guard, SCG_KIND_BOOL, COMPUTED);
    SlotSet later = {0};
    for (size_t i = decl->param_count; i-- > 0 && decl->params[i]->variable != NULL;) {
        scg_find_bounds(checker.arena, decl->params[i], decl->guard, &later);
        scg_slots_add(&later, decl->params[i]->variable->slot);
    }
    if (decl->kind == DECL_FUN) {
        scg_check_term(&checker, decl->body, COMPUTED);
        scg_check_coerce(&checker, decl->body, decl->result->type);
        return;
    }
    scg_check_expect(&checker, decl->body, SCG_KIND_BOOL, PLAYED);
    if (decl->stronger != NULL)
        check_order(&checker, decl);
    if (decl->kind == DECL_REDUCE)
        check_reduction(&checker, decl);
}

void scg_check_lab(ScgLab *lab, GPtrArray *problems)
{
    Checker checker = {.arena = lab->arena, .lab = lab, .problems = problems};
    for (guint i = 0; i < lab->decls->len; i++) {
        Decl *decl = lab->decls->pdata[i];
        if (decl->broken)
            continue;
        check_signature(&checker, decl);
        check_body(&checker, decl);
    }
}

static const ScgType *point_type(Checker *checker, const char *name, Position at)
{
    Suggestion suggestion = {.wanted = name};
    for (guint i = 0; i < checker->points->len; i++) {
        const Place *place = g_array_index(checker->points, Visit, i).place;
        if (g_str_equal(place->point, name))
            return place->kind == PLACE_BRANCH ? scg_type_basic(SCG_KIND_STRING)
                                               : place->node->variable->type;
        scg_suggestion_consider(&suggestion, place->point);
    }
    g_autofree char *hint = scg_suggestion_text(&suggestion);
    scg_report(checker->problems, checker->decl->file, at, "neither side has a point \"%s\"%s",
               name, hint);
    return NULL;
}

const ScgType *scg_check_point(Checker *checker, Node *node)
{
    const char *name = scg_arena_keep(checker->arena, scg_node_text(node, G_MAXUINT16));
    *node = (Node){.kind = NODE_NAME, .at = node->at, .name = name};
    const Variable *outer = checker->scope;
    node->variable = scg_check_declare(checker, node, name, point_type(checker, name, node->at));
    checker->scope = outer;
    return node->variable != NULL ? node->variable->type : NULL;
}

void scg_check_lifts(ScgLab *lab, GPtrArray *problems)
{
    for (guint i = 0; i < lab->decls->len; i++) {
        Decl *decl = lab->decls->pdata[i];
        if (decl->lift_count == 0)
            continue;
        g_autoptr(GArray) points = scg_reachable_points(decl->body->kids[0]->callee->start);
        g_autoptr(GArray) more = scg_reachable_points(decl->body->kids[1]->callee->start);
        g_array_append_vals(points, more->data, more->len);
        Checker checker = {lab->arena, lab, problems, decl, params_scope(decl), .points = points};
        for (const Lift *lift = decl->lifts; lift < decl->lifts + decl->lift_count; lift++) {
            scg_check_term(&checker, lift->term, COMPUTED);
            scg_check_coerce(&checker, lift->term, point_type(&checker, lift->point, lift->at));
        }
    }
}
