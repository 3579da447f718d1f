/* tree_domain.c - a domain as JSON: enough to build an input for it, and never large. */
#include "lang/eval/eval.h"
#include "lang/tree.h"
#include "value/json.h"

enum { MAX_MEMBERS = 200, MAX_MEMBERS_WEIGHT = 16384 };

static json_t *value_json(const ScgValue *value)
{
    if (value == NULL)
        return NULL;
    g_autofree char *text = scg_value_text(value);
    return scg_json_parse(text, strlen(text), NULL);
}

static json_t *literal_json(const Node *node)
{
    return node != NULL && node->kind == NODE_LITERAL ? value_json(node->value) : NULL;
}

static void set_known(json_t *json, const char *name, json_t *taken)
{
    if (taken != NULL)
        json_object_set_new(json, name, taken);
}

static void add_written(json_t *json, const Node *written)
{
    if (written->kind == NODE_DOMAIN_RANGE) {
        set_known(json, "low", literal_json(written->kids[0]));
        set_known(json, "high", literal_json(written->kids[1]));
    } else if (written->kind == NODE_DOMAIN_BASIC && written->restricts) {
        set_known(json, "low", json_integer(0));
    } else if (written->kind == NODE_DOMAIN_LIST || written->kind == NODE_DOMAIN_SET) {
        set_known(json, "size", literal_json(written->kids[1]));
    } else if (written->kind == NODE_DOMAIN_MEMBERS) {
        const Node *call = written->kids[0];
        if (call->kind == NODE_CALL_BUILTIN && call->count == 1 &&
            call->kids[0]->kind == NODE_NAME &&
            (g_str_equal(call->name, "nodes") || g_str_equal(call->name, "variables")))
            set_known(json, g_str_equal(call->name, "nodes") ? "nodes_of" : "variables_of",
                      json_string(call->kids[0]->name));
    }
}

static void add_members(json_t *json, const ScgValue *members)
{
    size_t count = scg_value_count(members);
    if (count > 0 && scg_value_kind(members) == SCG_KIND_SET &&
        scg_value_kind(scg_value_at(members, 0)) == SCG_KIND_INT) {
        set_known(json, "low", value_json(scg_value_at(members, 0)));
        set_known(json, "high", value_json(scg_value_at(members, count - 1)));
    }
    if (count <= MAX_MEMBERS && scg_value_weight(members) <= MAX_MEMBERS_WEIGHT)
        set_known(json, "members", value_json(members));
}

static void add_computed(json_t *json, const ScgDomain *computed)
{
    set_known(json, "low", value_json(computed->low));
    set_known(json, "high", value_json(computed->high));
    if (computed->size >= 0)
        set_known(json, "size", json_integer(computed->size));
    if (computed->kind == SCG_DOMAIN_MEMBERS)
        add_members(json, computed->members);
}

static const Node *written_part(const Node *written, const char *field)
{
    if (written == NULL || written->kind == NODE_DOMAIN_MEMBERS)
        return NULL;
    size_t index = 0;
    while (field != NULL && !g_str_equal(written->fields[index], field))
        index++;
    return written->kids[index];
}

static json_t *part_json(const ScgType *type, size_t index, const Node *written,
                         const ScgDomain *computed)
{
    bool is_record = scg_type_kind(type) == SCG_KIND_RECORD;
    return scg_domain_json(
        scg_type_part(type, index),
        written_part(written, is_record ? scg_type_field_name(type, index) : NULL),
        computed != NULL && computed->parts != NULL ? computed->parts[index] : NULL);
}

json_t *scg_domain_json(const ScgType *type, const Node *written, const ScgDomain *computed)
{
    while (written != NULL && written->kind == NODE_DOMAIN_NAMED)
        written = written->callee->result;
    ScgKind kind = scg_type_kind(type);
    g_autofree char *name = kind == SCG_KIND_RECORD ? g_strdup("record") : scg_type_text(type);
    name[strcspn(name, "<")] = '\0';
    json_t *json = json_pack("{ss}", "type", name);
    if (written != NULL)
        add_written(json, written);
    if (computed != NULL)
        add_computed(json, computed);

    if (kind == SCG_KIND_LIST || kind == SCG_KIND_SET)
        set_known(json, "of", part_json(type, 0, written, computed));
    if (kind == SCG_KIND_RECORD) {
        json_t *fields = json_object();
        for (size_t i = 0; i < scg_type_part_count(type); i++)
            set_known(fields, scg_type_field_name(type, i), part_json(type, i, written, computed));
        set_known(json, "fields", fields);
    }
    return json;
}

json_t *scg_param_domain_json(const ScgFamily *family, size_t index, ScgValue *given)
{
    const Node *written = family->params[index]->kids[BINDER_DOMAIN];
    g_autoptr(Frame) frame = scg_frame_of_params(family, given);
    bool is_decided = true;
    for (unsigned slot = 0; slot < index; slot++)
        is_decided &= frame->slots[slot] != NULL || !scg_slots_have(&written->uses, slot);
    g_auto(Eval) eval = scg_eval_start(family->lab, NULL, frame);
    g_autoptr(ScgDomain) computed = is_decided ? scg_eval_domain(&eval, written) : NULL;
    return scg_domain_json(written->type, written, computed);
}
