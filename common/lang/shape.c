/* A family's shape: a hash of its formula in which nothing depends on how the author wrote it.
 *
 * A bound variable is known by the depth of its binder. Calls and `let`s are written out, unless
 * they recurse. The operands of `and`, `or`, `=` and `!=` are sorted. */
#include "base/hash.h"
#include "lang/ast.h"
#include "value/json.h"

#include <string.h>

enum { MAX_VISITS = 20000, MAX_DEPTH = 1000, MOST_PERMUTED = 4 };

typedef struct Scope Scope;

/* A term, to be read in its own scope; or with no node, the variable numbered `level`. */
typedef struct {
    const Node *node;
    Scope *scope;
    guint level;
} Term;

struct Scope {
    const Decl *decl;
    Term slots[];
};

typedef struct {
    GPtrArray *scopes;
    GPtrArray *open;       /* the recursive declarations that are being hashed, outermost first */
    GHashTable *recursive; /* Decl to 1 (no) or 2 (yes) */
    guint level;
    guint depth;
    guint visits;
} Shaper;

static ScgHash shape(Shaper *shaper, Term term);

static bool calls(const Node *node, const Decl *wanted, GHashTable *seen, GPtrArray *unread)
{
    if (node == NULL)
        return false;
    if (node->callee != NULL && g_hash_table_add(seen, node->callee))
        g_ptr_array_add(unread, node->callee->body);
    bool found = node->callee == wanted;
    for (size_t i = 0; i < node->count; i++)
        found |= calls(node->kids[i], wanted, seen, unread);
    return found;
}

static bool is_recursive(Shaper *shaper, const Decl *decl)
{
    if (!g_hash_table_contains(shaper->recursive, decl)) {
        g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
        g_autoptr(GPtrArray) unread = g_ptr_array_new();
        bool found = calls(decl->body, decl, seen, unread);
        for (guint i = 0; i < unread->len && !found; i++)
            found = calls(unread->pdata[i], decl, seen, unread);
        g_hash_table_insert(shaper->recursive, (gpointer)decl, GINT_TO_POINTER(1 + found));
    }
    return GPOINTER_TO_INT(g_hash_table_lookup(shaper->recursive, decl)) == 2;
}

static Scope *scope_new(Shaper *shaper, const Decl *decl)
{
    Scope *scope = g_malloc0(sizeof(Scope) + decl->slot_count * sizeof(Term));
    scope->decl = decl;
    g_ptr_array_add(shaper->scopes, scope);
    return scope;
}

static Term kid(Term term, size_t index)
{
    return (Term){.node = term.node->kids[index], .scope = term.scope};
}

/* Looks through what only gives a term a name, or says who computes it. */
static Term resolve(Shaper *shaper, Term term)
{
    while (term.node != NULL && ++shaper->visits < MAX_VISITS) {
        const Node *node = term.node;
        const Decl *callee = node->callee;
        if (node->kind == NODE_NAME && node->variable != NULL) {
            term = term.scope->slots[node->variable->slot];
        } else if (node->kind == NODE_CHECK) {
            term = kid(term, 0);
        } else if (node->kind == NODE_LET) {
            term.scope->slots[node->variable->slot] = kid(term, BINDER_DOMAIN);
            term = kid(term, BINDER_BODY);
        } else if (callee != NULL && callee->kind != DECL_EXTERN && !is_recursive(shaper, callee)) {
            Scope *scope = scope_new(shaper, callee);
            for (size_t i = 0; i < callee->param_count; i++)
                scope->slots[i] = kid(term, i);
            term = (Term){callee->kind == DECL_TYPE ? callee->result : callee->body, scope, 0};
        } else {
            break;
        }
    }
    return term;
}

static void add(GArray *parts, ScgHash hash)
{
    g_array_append_val(parts, hash);
}

static ScgHash hash_text(const char *text)
{
    return scg_hash(text, strlen(text));
}

static ScgHash hash_number(const char *label, guint number)
{
    g_autofree char *text = g_strdup_printf("%s %u", label, number);
    return hash_text(text);
}

static GArray *parts_new(void)
{
    return g_array_new(false, false, sizeof(ScgHash));
}

static ScgHash hash_parts(const GArray *parts)
{
    return scg_hash(parts->data, parts->len * sizeof(ScgHash));
}

static int compare_hashes(gconstpointer a, gconstpointer b)
{
    return strcmp(((const ScgHash *)a)->text, ((const ScgHash *)b)->text);
}

static ScgHash shape_or_none(Shaper *shaper, const Node *node, Scope *scope)
{
    return node != NULL ? shape(shaper, (Term){node, scope, 0}) : hash_text("none");
}

/* Parameter i stands in the place `order[i]`, or with NULL in its own. */
static ScgHash shape_declaration(Shaper *shaper, const Decl *decl, const guint *order)
{
    Scope *scope = scope_new(shaper, decl);
    guint outer_level = shaper->level;
    shaper->level = (guint)decl->param_count;
    g_ptr_array_add(shaper->open, (gpointer)decl);
    g_autoptr(GArray) parts = g_array_set_size(parts_new(), shaper->level);
    for (guint i = 0; i < decl->param_count; i++) {
        scope->slots[i].level = order != NULL ? order[i] : i;
        g_array_index(parts, ScgHash, scope->slots[i].level) =
            shape_or_none(shaper, decl->params[i]->kids[BINDER_DOMAIN], scope);
    }
    add(parts, shape_or_none(shaper, decl->guard, scope));
    add(parts,
        decl->body != NULL ? shape_or_none(shaper, decl->body, scope) : hash_text(decl->name));
    g_ptr_array_set_size(shaper->open, (gint)shaper->open->len - 1);
    shaper->level = outer_level;
    return hash_parts(parts);
}

static void add_operands(Shaper *shaper, Term term, NodeKind kind, GArray *parts)
{
    g_autoptr(GArray) unread = g_array_new(false, false, sizeof(Term));
    g_array_append_val(unread, term);
    while (unread->len > 0 && shaper->visits < MAX_VISITS) {
        Term next = resolve(shaper, g_array_index(unread, Term, unread->len - 1));
        g_array_set_size(unread, unread->len - 1);
        if (next.node != NULL && next.node->kind == kind)
            g_array_append_vals(unread, (Term[]){kid(next, 0), kid(next, 1)}, 2);
        else
            add(parts, shape(shaper, next));
    }
    g_array_sort(parts, compare_hashes);
}

/* Returns the comparison's orders, once `a > b` is turned into `b < a`. */
static int add_compared(Shaper *shaper, Term term, GArray *parts)
{
    int orders = term.node->op->code;
    bool less = orders & ORDER_LESS;
    bool greater = orders & ORDER_GREATER;
    bool turned = greater && !less;
    add(parts, shape(shaper, kid(term, turned)));
    add(parts, shape(shaper, kid(term, !turned)));
    if (less == greater)
        g_array_sort(parts, compare_hashes);
    return turned ? orders ^ (ORDER_LESS | ORDER_GREATER) : orders;
}

static void add_kids(Shaper *shaper, Term term, GArray *parts)
{
    const Node *node = term.node;
    bool binds = scg_node_is_binder(node);
    for (size_t i = 0; i < node->count; i++) {
        if (binds && i == BINDER_GUARD)
            term.scope->slots[node->variable->slot] = (Term){.level = shaper->level++};
        if (node->fields != NULL)
            add(parts, hash_text(node->fields[i]));
        add(parts, shape_or_none(shaper, node->kids[i], term.scope));
    }
    shaper->level -= binds && node->count > BINDER_GUARD;
}

/* What, besides its kind and its kids, tells a node from others. */
static ScgHash mark_of(Shaper *shaper, const Node *node)
{
    guint place = 0;
    if (node->callee != NULL)
        return g_ptr_array_find(shaper->open, node->callee, &place)
                   ? hash_number("again", shaper->open->len - place)
                   : shape_declaration(shaper, node->callee, NULL);
    if (scg_node_is_binder(node))
        return hash_number("secret", node->secret);
    if (node->kind == NODE_LITERAL) {
        g_autofree char *text = scg_value_text(node->value);
        return hash_text(text);
    }
    if (node->op != NULL)
        return hash_text(node->op->text);
    bool named = node->name != NULL && node->kind != NODE_CALL_ALGO;
    return hash_text(named ? node->name : "");
}

static ScgHash shape(Shaper *shaper, Term term)
{
    term = resolve(shaper, term);
    if (shaper->depth >= MAX_DEPTH)
        shaper->visits = MAX_VISITS;
    if (term.node == NULL || shaper->visits >= MAX_VISITS)
        return hash_number("variable", term.level);
    const Node *node = term.node;
    g_autoptr(GArray) parts = parts_new();
    shaper->depth++;
    if (node->kind == NODE_AND || node->kind == NODE_OR) {
        add_operands(shaper, term, node->kind, parts);
    } else if (node->kind == NODE_COMPARE) {
        add(parts, hash_number("orders", (guint)add_compared(shaper, term, parts)));
    } else {
        add_kids(shaper, term, parts);
        add(parts, mark_of(shaper, node));
    }
    shaper->depth--;
    add(parts, hash_number("kind", node->kind));
    return hash_parts(parts);
}

/* Lowers `least` to the shape under each order of the parameters from `first` on. */
static void try_orders(Shaper *shaper, const Decl *decl, guint *order, guint first, ScgHash *least)
{
    if (first >= decl->param_count) {
        ScgHash hash = shape_declaration(shaper, decl, order);
        *least = compare_hashes(&hash, least) < 0 ? hash : *least;
        return;
    }
    for (guint i = first; i < decl->param_count; i++) {
        guint place = order[first];
        order[first] = order[i];
        order[i] = place;
        try_orders(shaper, decl, order, first + 1, least);
        order[i] = order[first];
        order[first] = place;
    }
}

ScgHash scg_family_shape(const ScgFamily *family)
{
    g_autoptr(GPtrArray) scopes = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) open = g_ptr_array_new();
    g_autoptr(GHashTable) recursive = g_hash_table_new(NULL, NULL);
    Shaper shaper = {.scopes = scopes, .open = open, .recursive = recursive};
    ScgHash least = shape_declaration(&shaper, family, NULL);
    if (family->param_count <= MOST_PERMUTED)
        try_orders(&shaper, family, (guint[MOST_PERMUTED]){0, 1, 2, 3}, 0, &least);
    /* One that is too large to write out is at least found by its own text. */
    return shaper.visits < MAX_VISITS ? least : hash_text(family->text);
}
