#include "lang/shared_params.h"

#include "lang/ast.h"

/* Whether the two terms are `p` and `other.p`. */
static bool are_counterparts(const ScgFamily *family, const Node *own, const Node *others)
{
    return own->kind == NODE_NAME && others->kind == NODE_FIELD &&
           others->kids[0]->kind == NODE_NAME && others->kids[0]->variable == family->other &&
           g_str_equal(own->name, others->name);
}

static void add_shared(const ScgFamily *family, const Node *term, json_t *names)
{
    if (term->kind == NODE_AND) {
        for (size_t i = 0; i < term->count; i++)
            add_shared(family, term->kids[i], names);
    } else if (term->kind == NODE_COMPARE && term->op->code == ORDER_EQUAL) {
        for (int own = 0; own < 2; own++)
            if (are_counterparts(family, term->kids[own], term->kids[1 - own]))
                json_array_append_new(names, json_string(term->kids[own]->name));
    }
}

json_t *scg_lab_shared_params(const ScgLab *lab)
{
    json_t *shared = json_object();
    for (size_t i = 0; i < scg_lab_family_count(lab); i++) {
        const ScgFamily *family = scg_lab_family_at(lab, i);
        if (!scg_family_is_optimisation(family))
            continue;
        json_t *names = json_array();
        add_shared(family, family->stronger, names);
        json_object_set_new(shared, family->name, names);
    }
    return shared;
}
