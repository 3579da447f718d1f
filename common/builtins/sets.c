/* Built-ins on sets. Each is one merge of two sorted runs. */
#include "builtins/family.h"

/* The parts of the Venn diagram that a merge keeps. */
enum { ONLY_A = 1, BOTH = 2, ONLY_B = 4 };

static ScgValue *merge(const ScgValue *a, const ScgValue *b, int keep, ScgBudget *budget,
                       GError **error)
{
    if (!scg_afford(budget, scg_steps_over(a) + scg_steps_over(b),
                    scg_value_weight(a) + (keep & ONLY_B ? scg_value_weight(b) : 0), error))
        return NULL;
    size_t i = 0, j = 0, a_count = scg_value_count(a), b_count = scg_value_count(b);
    GPtrArray *members = scg_members_new(a_count + 1);
    while (i < a_count && j < b_count) {
        int order = scg_value_compare(scg_value_at(a, i), scg_value_at(b, j));
        if (keep & (order < 0 ? ONLY_A : order > 0 ? ONLY_B : BOTH))
            g_ptr_array_add(members,
                            scg_value_ref(order > 0 ? scg_value_at(b, j) : scg_value_at(a, i)));
        i += order <= 0;
        j += order >= 0;
    }
    if (keep & ONLY_A)
        scg_members_add(members, a, i, a_count);
    if (keep & ONLY_B)
        scg_members_add(members, b, j, b_count);
    return scg_members_to_set(members);
}

static ScgValue *merge_one(const ScgValue *set, ScgValue *member, int keep, ScgBudget *budget,
                           GError **error)
{
    g_autoptr(ScgValue) single = scg_value_set((ScgValue *[]){scg_value_ref(member)}, 1);
    return merge(set, single, keep, budget, error);
}

static ScgValue *part_is_empty(ScgValue *const *sets, int part, ScgBudget *budget, GError **error)
{
    g_autoptr(ScgValue) members = merge(sets[0], sets[1], part, budget, error);
    return members != NULL ? scg_value_bool(scg_value_count(members) == 0) : NULL;
}

SCG_BUILTIN(call_union)
{
    return merge(arguments[0], arguments[1], ONLY_A | BOTH | ONLY_B, budget, error);
}

SCG_BUILTIN(call_intersection)
{
    return merge(arguments[0], arguments[1], BOTH, budget, error);
}

SCG_BUILTIN(call_difference)
{
    return merge(arguments[0], arguments[1], ONLY_A, budget, error);
}

SCG_BUILTIN(call_insert)
{
    return merge_one(arguments[0], arguments[1], ONLY_A | BOTH | ONLY_B, budget, error);
}

SCG_BUILTIN(call_remove)
{
    return merge_one(arguments[0], arguments[1], ONLY_A, budget, error);
}

SCG_BUILTIN(call_is_subset)
{
    return part_is_empty(arguments, ONLY_A, budget, error);
}

SCG_BUILTIN(call_is_disjoint)
{
    return part_is_empty(arguments, BOTH, budget, error);
}

static const ScgBuiltin ENTRIES[] = {
    {"union", "(a in set<T>, b in set<T>) in set<T>", "what is in either", call_union},
    {"intersection", "(a in set<T>, b in set<T>) in set<T>", "what is in both", call_intersection},
    {"difference", "(a in set<T>, b in set<T>) in set<T>", "what is in a only", call_difference},
    {"insert", "(s in set<T>, x in T) in set<T>", "s with x", call_insert},
    {"remove", "(s in set<T>, x in T) in set<T>", "s without x", call_remove},
    {"is_subset", "(a in set<T>, b in set<T>) in bool", "whether all of a is in b", call_is_subset},
    {"is_disjoint", "(a in set<T>, b in set<T>) in bool", "whether nothing is in both",
     call_is_disjoint},
};

const ScgBuiltinFamily scg_set_builtins = {ENTRIES, G_N_ELEMENTS(ENTRIES)};
