#include "game/sample_any.h"

#include "value/formula.h"
#include "value/graph.h"

enum { LONGEST_CLAUSE = 3, CLAUSES_PER_VARIABLE = 3, LETTERS = 3, MOST_NODES = 64 };

static guint one_to(guint most, ScgRandom *random)
{
    return 1 + (guint)scg_random_below(random, MAX(most, 1));
}

static ScgValue *sample_string(guint scale, ScgRandom *random)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint64 left = scg_random_below(random, scale + 1); left > 0; left--)
        g_string_append_c(text, (char)('a' + scg_random_below(random, LETTERS)));
    return scg_value_string(text->str);
}

static ScgValue *sample_graph(ScgKind kind, guint scale, ScgRandom *random)
{
    guint nodes = one_to(MIN(scale, MOST_NODES), random);
    /* Sparse more often than dense: most dense digraphs are one component, and so alike. */
    double density = scg_random_unit(random);
    density *= kind == SCG_KIND_DIGRAPH ? density : 1;
    ScgEdge *edges = g_new(ScgEdge, (size_t)nodes * nodes);
    size_t count = 0;
    /* A dag's edges follow an order that starts at any node, not always at 0. */
    guint shift = (guint)scg_random_below(random, nodes);
    for (guint from = 0; from < nodes; from++)
        for (guint to = kind == SCG_KIND_DIGRAPH ? 0 : from; to < nodes; to++)
            if (from != to && scg_random_unit(random) < density)
                edges[count++] = (ScgEdge){(from + shift) % nodes, (to + shift) % nodes, 1};
    return scg_value_graph(kind == SCG_KIND_GRAPH ? kind : SCG_KIND_DIGRAPH, nodes, edges, count,
                           NULL);
}

static ScgValue *sample_cnf(guint scale, ScgRandom *random)
{
    guint variables = one_to(scale, random);
    g_autoptr(GArray) literals = g_array_new(false, false, sizeof(gint32));
    for (guint clauses = one_to(CLAUSES_PER_VARIABLE * variables, random); clauses > 0; clauses--) {
        for (guint left = one_to(LONGEST_CLAUSE, random); left > 0; left--) {
            gint32 literal = (gint32)one_to(variables, random);
            literal *= scg_random_below(random, 2) == 0 ? 1 : -1;
            g_array_append_val(literals, literal);
        }
        g_array_append_vals(literals, &(gint32){0}, 1);
    }
    return scg_value_cnf(variables, (const gint32 *)(void *)literals->data, literals->len, NULL);
}

static ScgValue *sample_qbf(guint scale, ScgRandom *random)
{
    g_autoptr(ScgValue) cnf = sample_cnf(scale, random);
    size_t count = scg_formula_variable_count(cnf);
    g_autofree ScgQuantified *prefix = g_new(ScgQuantified, count);
    for (size_t i = 0; i < count; i++)
        prefix[i] = (ScgQuantified){(gint32)i + 1, scg_random_below(random, 3) == 0};
    return scg_value_qbf(cnf, prefix, count, NULL);
}

/* The plainest value of `type`, in Lua. */
static void write_constant(GString *lua, const ScgType *type)
{
    static const char *const CONSTANTS[] = {
        [SCG_KIND_BOOL] = "false",
        [SCG_KIND_INT] = "0",
        [SCG_KIND_REAL] = "0",
        [SCG_KIND_STRING] = "''",
        [SCG_KIND_LIST] = "{}",
        [SCG_KIND_SET] = "{}",
        [SCG_KIND_DIGRAPH] = "{nodes = 1, edges = {}}",
        [SCG_KIND_GRAPH] = "{nodes = 1, edges = {}}",
        [SCG_KIND_DAG] = "{nodes = 1, edges = {}}",
        [SCG_KIND_CNF] = "{variables = 1, clauses = {}}",
        [SCG_KIND_QBF] = "{variables = 1, clauses = {}, prefix = {}}",
        [SCG_KIND_ALGO] = "'return function(x) return x end'",
        [SCG_KIND_NOTHING] = "nil",
    };
    if (scg_type_kind(type) != SCG_KIND_RECORD) {
        g_string_append(lua, CONSTANTS[scg_type_kind(type)]);
        return;
    }
    g_string_append_c(lua, '{');
    for (size_t i = 0; i < scg_type_part_count(type); i++) {
        g_string_append_printf(lua, "['%s'] = ", scg_type_field_name(type, i));
        write_constant(lua, scg_type_part(type, i));
        g_string_append(lua, ", ");
    }
    g_string_append_c(lua, '}');
}

static ScgValue *trivial_algo(const ScgType *type)
{
    g_autoptr(GString) lua = g_string_new("return function(x) return ");
    if (scg_type_fits(scg_type_part(type, 0), scg_type_part(type, 1)))
        g_string_append_c(lua, 'x');
    else
        write_constant(lua, scg_type_part(type, 1));
    g_string_append(lua, " end");
    return scg_value_algo(lua->str);
}

ScgValue *scg_sample_any(const ScgType *type, guint scale, ScgRandom *random)
{
    switch (scg_type_kind(type)) {
    case SCG_KIND_BOOL:
        return scg_value_bool(scg_random_below(random, 2) == 0);
    case SCG_KIND_STRING:
        return sample_string(scale, random);
    case SCG_KIND_DIGRAPH:
    case SCG_KIND_GRAPH:
    case SCG_KIND_DAG:
        return sample_graph(scg_type_kind(type), scale, random);
    case SCG_KIND_CNF:
        return sample_cnf(scale, random);
    case SCG_KIND_QBF:
        return sample_qbf(scale, random);
    case SCG_KIND_ALGO:
        return trivial_algo(type);
    default:
        return NULL;
    }
}
