/* Finding the built-in for a call. Each signature's text is the only record of its types. */
#include "builtins/family.h"

#include <string.h>

#define MAX_PARAMETERS 3

static const ScgBuiltinFamily *const FAMILIES[] = {
    &scg_number_builtins, &scg_list_builtins, &scg_set_builtins,      &scg_string_builtins,
    &scg_graph_builtins,  &scg_path_builtins, &scg_subgraph_builtins, &scg_formula_builtins,
};

/* The word in the middle of a type. T is any type; G and F are each one of two. */
typedef struct {
    const char *word;
    ScgKind kind;
    ScgKind other_kind;
} Leaf;

static const Leaf LEAVES[] = {
    {"T", SCG_KIND_NOTHING, SCG_KIND_NOTHING},
    {"G", SCG_KIND_DIGRAPH, SCG_KIND_GRAPH},
    {"F", SCG_KIND_CNF, SCG_KIND_QBF},
    {"int", SCG_KIND_INT, SCG_KIND_INT},
    {"bool", SCG_KIND_BOOL, SCG_KIND_BOOL},
    {"real", SCG_KIND_REAL, SCG_KIND_REAL},
    {"string", SCG_KIND_STRING, SCG_KIND_STRING},
    {"digraph", SCG_KIND_DIGRAPH, SCG_KIND_DIGRAPH},
    {"graph", SCG_KIND_GRAPH, SCG_KIND_GRAPH},
    {"dag", SCG_KIND_DAG, SCG_KIND_DAG},
    {"cnf", SCG_KIND_CNF, SCG_KIND_CNF},
    {"qbf", SCG_KIND_QBF, SCG_KIND_QBF},
};

/* Where each type starts in a signature: the parameters', then the result's. */
typedef struct {
    const char *types[MAX_PARAMETERS + 1];
    size_t parameter_count;
} Signature;

size_t scg_builtin_count(void)
{
    size_t count = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(FAMILIES); i++)
        count += FAMILIES[i]->count;
    return count;
}

const ScgBuiltin *scg_builtin_at(size_t index)
{
    const ScgBuiltinFamily *const *family = FAMILIES;
    for (; index >= (*family)->count; family++)
        index -= (*family)->count;
    return &(*family)->entries[index];
}

/* A place in the list of built-ins. */
typedef struct {
    size_t family;
    size_t index;
} Cursor;

static const ScgBuiltin *next_named(const char *name, Cursor *at)
{
    for (; at->family < G_N_ELEMENTS(FAMILIES); at->family++, at->index = 0) {
        while (at->index < FAMILIES[at->family]->count) {
            const ScgBuiltin *entry = &FAMILIES[at->family]->entries[at->index++];
            if (entry->name[0] == name[0] && strcmp(entry->name, name) == 0)
                return entry;
        }
    }
    return NULL;
}

bool scg_builtin_exists(const char *name)
{
    return next_named(name, &(Cursor){0}) != NULL;
}

static Signature read_signature(const ScgBuiltin *entry)
{
    Signature signature = {0};
    size_t count = 0;
    for (const char *at = entry->signature; (at = strstr(at, " in ")) != NULL;) {
        g_assert(count <= MAX_PARAMETERS);
        at += strlen(" in ");
        signature.types[count++] = at;
    }
    g_assert(count > 0);
    signature.parameter_count = count - 1;
    return signature;
}

/* If `pattern` is "list<X>" or "set<X>", gives its kind and returns X. */
static const char *unwrap(const char *pattern, ScgKind *kind)
{
    *kind = g_str_has_prefix(pattern, "set<") ? SCG_KIND_SET : SCG_KIND_LIST;
    if (*kind == SCG_KIND_SET || g_str_has_prefix(pattern, "list<"))
        return strchr(pattern, '<') + 1;
    return NULL;
}

static const Leaf *leaf_of(const char *pattern)
{
    ScgKind kind;
    const char *inner = unwrap(pattern, &kind);
    if (inner != NULL)
        return leaf_of(inner);
    const Leaf *leaf = LEAVES;
    while (!g_str_has_prefix(pattern, leaf->word))
        leaf++;
    return leaf;
}

static bool is_variable(const Leaf *leaf)
{
    return g_ascii_isupper(leaf->word[0]);
}

/* Whether `type` fits `pattern`. A signature has one variable at most; `bound` is its type. */
static bool match(const char *pattern, const ScgType *type, const ScgType **bound)
{
    ScgKind kind, actual = scg_type_kind(type);
    const char *inner = unwrap(pattern, &kind);
    if (inner != NULL)
        return actual == SCG_KIND_NOTHING ||
               (actual == kind && match(inner, scg_type_part(type, 0), bound));
    const Leaf *leaf = leaf_of(pattern);
    if (leaf->kind != SCG_KIND_NOTHING) {
        const ScgType *first = scg_type_basic(leaf->kind);
        type = scg_type_fits(type, first) ? first : type;
        if (type != first && actual != leaf->other_kind)
            return false;
    }
    if (!is_variable(leaf))
        return true;
    g_autoptr(ScgTypeRef) before = *bound;
    *bound = scg_type_join(before, type);
    return *bound != NULL;
}

static const ScgType *instantiate(const char *pattern, const ScgType *bound)
{
    ScgKind kind;
    const char *inner = unwrap(pattern, &kind);
    if (inner != NULL) {
        g_autoptr(ScgTypeRef) member = instantiate(inner, bound);
        return kind == SCG_KIND_SET ? scg_type_set(member) : scg_type_list(member);
    }
    const Leaf *leaf = leaf_of(pattern);
    return is_variable(leaf) ? scg_type_ref(bound) : scg_type_basic(leaf->kind);
}

static void *no_entry(const char *name, const char *problem, GError **error)
{
    if (!scg_builtin_exists(name))
        return scg_fail_null(error, SCG_ERROR_NOT_FOUND, "there is no built-in \"%s\"", name);
    g_autoptr(GString) known = g_string_new(NULL);
    Cursor at = {0};
    for (const ScgBuiltin *entry; (entry = next_named(name, &at)) != NULL;)
        g_string_append_printf(known, "%s%s%s", known->len > 0 ? " or " : "", name,
                               entry->signature);
    const char *legend = strstr(known->str, " in G")   ? ", where G is a graph or digraph"
                         : strstr(known->str, " in F") ? ", where F is a cnf or qbf"
                                                       : "";
    return scg_fail_null(error, SCG_ERROR_INVALID, "\"%s\" cannot take %s; it is %s%s", name,
                         problem, known->str, legend);
}

const ScgBuiltin *scg_builtin_resolve(const char *name, const ScgType *const *arguments,
                                      size_t count, const ScgType **parameters,
                                      const ScgType **result, GError **error)
{
    Cursor at = {0};
    for (const ScgBuiltin *entry; (entry = next_named(name, &at)) != NULL;) {
        Signature signature = read_signature(entry);
        g_autoptr(ScgTypeRef) bound = scg_type_basic(SCG_KIND_NOTHING);
        bool fits = signature.parameter_count == count;
        for (size_t i = 0; fits && i < count; i++)
            fits = match(signature.types[i], arguments[i], &bound);
        if (!fits)
            continue;
        for (size_t i = 0; i < count; i++)
            parameters[i] = instantiate(signature.types[i], bound);
        *result = instantiate(signature.types[count], bound);
        return entry;
    }
    g_autoptr(GString) given = g_string_new("(");
    for (size_t i = 0; i < count; i++) {
        g_autofree char *text = scg_type_text(arguments[i]);
        g_string_append_printf(given, "%s%s", i > 0 ? ", " : "", text);
    }
    return no_entry(name, g_string_append_c(given, ')')->str, error);
}

/* Makes the lists and sets that `pattern` asks for, and leaves what stands for T as it is. */
static ScgValue *cast_around_any(ScgValue *value, const char *pattern, GError **error)
{
    ScgKind kind, actual = scg_value_kind(value);
    const char *inner = unwrap(pattern, &kind);
    if (inner == NULL || (actual == kind && inner[0] == 'T'))
        return scg_value_ref(value);
    if (actual != SCG_KIND_LIST && actual != SCG_KIND_SET)
        return scg_fail_null(error, SCG_ERROR_INVALID, "expected a list or set");
    g_autoptr(GPtrArray) members = scg_members_new(scg_value_count(value));
    for (size_t i = 0; i < scg_value_count(value); i++) {
        ScgValue *member = cast_around_any(scg_value_at(value, i), inner, error);
        if (member == NULL)
            return NULL;
        g_ptr_array_add(members, member);
    }
    return (kind == SCG_KIND_SET ? scg_members_to_set
                                 : scg_members_to_list)(g_steal_pointer(&members));
}

static ScgValue *cast_argument(ScgValue *value, const char *pattern, GError **error)
{
    const Leaf *leaf = leaf_of(pattern);
    if (leaf->kind == SCG_KIND_NOTHING)
        return cast_around_any(value, pattern, error);
    ScgKind actual = scg_value_kind(value);
    bool other = actual == leaf->other_kind ||
                 (actual == SCG_KIND_RECORD &&
                  (scg_value_field(value, "prefix") != NULL ||
                   scg_value_field(value, "directed") == scg_value_bool(false)));
    g_autoptr(ScgTypeRef) type =
        instantiate(pattern, scg_type_basic(other ? leaf->other_kind : leaf->kind));
    return scg_value_cast(value, type, error);
}

ScgValue *scg_builtin_call_plain(const char *name, ScgValue *const *arguments, size_t count,
                                 ScgBudget *budget, GError **error)
{
    g_autoptr(GError) fault = NULL;
    Cursor at = {0};
    for (const ScgBuiltin *entry; (entry = next_named(name, &at)) != NULL;) {
        Signature signature = read_signature(entry);
        if (signature.parameter_count != count)
            continue;
        ScgValue *cast[MAX_PARAMETERS] = {NULL};
        size_t done = 0;
        g_clear_error(&fault);
        while (done < count &&
               (cast[done] = cast_argument(arguments[done], signature.types[done], &fault)))
            done++;
        ScgValue *result = done == count ? entry->call(cast, budget, error) : NULL;
        for (size_t i = 0; i < done; i++)
            scg_value_unref(cast[i]);
        if (done == count)
            return result;
    }
    g_autofree char *problem =
        fault != NULL ? g_strdup_printf("these arguments (%s)", fault->message)
                      : g_strdup_printf("%zu argument%s", count, count == 1 ? "" : "s");
    return no_entry(name, problem, error);
}
