#include "value/shrink.h"

#include "value/formula.h"
#include "value/graph.h"

#include <math.h>
#include <stdlib.h>

/* Every integer up to this size is tried, so that one of a given remainder is found. */
enum { LISTED_INTS = 128 };

typedef struct {
    ScgShrinkVisitor visit;
    void *data;
} Visitor;

/* The parts from `from` up to, but without, `to`. */
typedef struct {
    size_t from;
    size_t to;
} Span;

/* Takes `smaller`, which may be NULL. */
static bool offer(const Visitor *visitor, ScgValue *smaller)
{
    g_autoptr(ScgValue) owned = smaller;
    return owned != NULL && visitor->visit(owned, visitor->data);
}

static bool is_in(Span span, size_t index)
{
    return span.from <= index && index < span.to;
}

/* The number that a part outside `gone` has once those are gone. */
static size_t renumbered(Span gone, size_t index)
{
    return index < gone.from ? index : index - (gone.to - gone.from);
}

/* Offers `value` without all its `count` parts, without each half, and so on down to each one. */
static bool offer_cuts(const Visitor *visitor, const ScgValue *value, size_t count,
                       ScgValue *(*without)(const ScgValue *value, Span gone))
{
    for (size_t length = count; length > 0; length = length == 1 ? 0 : (length + 1) / 2)
        for (size_t from = 0; from < count; from += length)
            if (offer(visitor, without(value, (Span){from, MIN(from + length, count)})))
                return true;
    return false;
}

static bool shrink_int(const Visitor *visitor, gint64 number)
{
    gint64 sign = number < 0 ? -1 : 1;
    guint64 size = number < 0 ? -(guint64)number : (guint64)number;
    for (guint64 small = 0; small < MIN(size, LISTED_INTS); small++)
        if (offer(visitor, scg_value_int(sign * (gint64)small)))
            return true;
    for (guint64 step = (guint64)1 << 62; step > 0; step /= 2)
        if (size >= step + LISTED_INTS &&
            offer(visitor, scg_value_int(number - sign * (gint64)step)))
            return true;
    return false;
}

static bool shrink_real(const Visitor *visitor, double number)
{
    const double plainer[] = {0, trunc(number / 2), trunc(number), trunc(2 * number) / 2};
    for (size_t i = 0; i < G_N_ELEMENTS(plainer); i++)
        if (fabs(plainer[i]) < fabs(number) && offer(visitor, scg_value_real(plainer[i])))
            return true;
    return false;
}

static ScgValue *without_characters(const ScgValue *string, Span gone)
{
    const char *text = scg_value_as_text(string);
    g_autofree char *head = g_utf8_substring(text, 0, (glong)gone.from);
    g_autofree char *rest = g_strconcat(head, g_utf8_offset_to_pointer(text, (glong)gone.to), NULL);
    return scg_value_string(rest);
}

/* A list, set or record like `whole`, with `instead` (unless NULL) in place of the members `gone`.
 */
static ScgValue *spliced(const ScgValue *whole, Span gone, ScgValue *instead)
{
    size_t count = 0;
    g_autofree ScgValue **members = g_new(ScgValue *, scg_value_count(whole));
    for (size_t i = 0; i < scg_value_count(whole); i++)
        if (!is_in(gone, i) || instead != NULL)
            members[count++] = scg_value_ref(is_in(gone, i) ? instead : scg_value_at(whole, i));
    if (scg_value_kind(whole) != SCG_KIND_RECORD)
        return (scg_value_kind(whole) == SCG_KIND_SET ? scg_value_set : scg_value_list)(members,
                                                                                        count);
    g_autofree const char **names = g_new(const char *, count);
    for (size_t i = 0; i < count; i++)
        names[i] = scg_value_field_name(whole, i);
    return scg_value_record(names, members, count);
}

ScgValue *scg_value_with_member(const ScgValue *whole, size_t index, ScgValue *member)
{
    return spliced(whole, (Span){index, index + 1}, member);
}

static ScgValue *without_members(const ScgValue *whole, Span gone)
{
    return spliced(whole, gone, NULL);
}

typedef struct {
    const Visitor *outer;
    const ScgValue *whole;
    size_t index;
} Member;

static bool offer_in_whole(ScgValue *smaller, void *data)
{
    const Member *member = data;
    return offer(member->outer, scg_value_with_member(member->whole, member->index, smaller));
}

static bool shrink_members(const Visitor *visitor, const ScgValue *whole)
{
    for (size_t i = 0; i < scg_value_count(whole); i++)
        if (scg_value_shrink(scg_value_at(whole, i), offer_in_whole, &(Member){visitor, whole, i}))
            return true;
    return false;
}

static ScgValue *without_nodes(const ScgValue *graph, Span gone)
{
    size_t count = 0;
    ScgEdge *edges = g_new(ScgEdge, scg_graph_edge_count(graph));
    for (size_t i = 0; i < scg_graph_edge_count(graph); i++) {
        ScgEdge edge = scg_graph_edges(graph)[i];
        if (!is_in(gone, edge.from) && !is_in(gone, edge.to))
            edges[count++] = (ScgEdge){(guint32)renumbered(gone, edge.from),
                                       (guint32)renumbered(gone, edge.to), edge.weight};
    }
    return scg_value_graph(scg_value_kind(graph), renumbered(gone, scg_graph_node_count(graph)),
                           edges, count, NULL);
}

static ScgValue *without_edges(const ScgValue *graph, Span gone)
{
    size_t count = 0;
    ScgEdge *edges = g_new(ScgEdge, scg_graph_edge_count(graph));
    for (size_t i = 0; i < scg_graph_edge_count(graph); i++)
        if (!is_in(gone, i))
            edges[count++] = scg_graph_edges(graph)[i];
    return scg_value_graph(scg_value_kind(graph), scg_graph_node_count(graph), edges, count, NULL);
}

static ScgEdge *copy_edges(const ScgValue *graph)
{
    return g_memdup2(scg_graph_edges(graph), scg_graph_edge_count(graph) * sizeof(ScgEdge));
}

/* The edge's two ends become one node, which shortens a path or a cycle without breaking it. */
static ScgValue *contracted(const ScgValue *graph, ScgEdge joined)
{
    if (joined.from == joined.to)
        return NULL;
    ScgEdge *edges = copy_edges(graph);
    for (size_t i = 0; i < scg_graph_edge_count(graph); i++) {
        bool inside = scg_edge_compare(&edges[i], &joined) == 0;
        if (edges[i].from == joined.to)
            edges[i].from = joined.from;
        if (edges[i].to == joined.to && !inside)
            edges[i].to = joined.from;
    }
    g_autoptr(ScgValue) moved = scg_value_graph(scg_value_kind(graph), scg_graph_node_count(graph),
                                                edges, scg_graph_edge_count(graph), NULL);
    return moved != NULL ? without_nodes(moved, (Span){joined.to, joined.to + 1}) : NULL;
}

static ScgValue *reweighted(const ScgValue *graph, size_t index, gint64 weight)
{
    ScgEdge *edges = copy_edges(graph);
    edges[index].weight = weight;
    return scg_value_graph(scg_value_kind(graph), scg_graph_node_count(graph), edges,
                           scg_graph_edge_count(graph), NULL);
}

static bool shrink_graph(const Visitor *visitor, const ScgValue *graph)
{
    size_t count = scg_graph_edge_count(graph);
    if (offer_cuts(visitor, graph, scg_graph_node_count(graph), without_nodes) ||
        offer_cuts(visitor, graph, count, without_edges))
        return true;
    for (size_t i = 0; i < count; i++) {
        ScgEdge edge = scg_graph_edges(graph)[i];
        if (offer(visitor, contracted(graph, edge)) ||
            (edge.weight != 1 && offer(visitor, reweighted(graph, i, 1))) ||
            (edge.weight / 2 != 0 && offer(visitor, reweighted(graph, i, edge.weight / 2))))
            return true;
    }
    return false;
}

/* What a formula loses. Each counts from 0, and the literals as scg_formula_literals has them. */
typedef struct {
    Span clauses;
    Span variables;
    Span literals;
} FormulaCut;

static ScgValue *quantified_like(const ScgValue *qbf, const ScgValue *cnf, Span gone)
{
    size_t count = 0;
    g_autofree ScgQuantified *prefix = g_new(ScgQuantified, scg_formula_variable_count(qbf));
    for (size_t i = 0; i < scg_formula_variable_count(qbf); i++) {
        ScgQuantified old = scg_formula_prefix(qbf)[i];
        size_t index = (size_t)old.variable - 1;
        if (!is_in(gone, index))
            prefix[count++] = (ScgQuantified){(gint32)renumbered(gone, index) + 1, old.universal};
    }
    return scg_value_qbf(cnf, prefix, count, NULL);
}

static ScgValue *cut_formula(const ScgValue *formula, FormulaCut cut)
{
    size_t total = 0, count = 0;
    const gint32 *old = scg_formula_literals(formula, &total);
    g_autofree gint32 *literals = g_new(gint32, total);
    for (size_t i = 0, clause = 0; i < total; clause += old[i++] == 0) {
        size_t variable = (size_t)abs(old[i]) - 1;
        if (is_in(cut.clauses, clause))
            continue;
        if (old[i] == 0)
            literals[count++] = 0;
        else if (!is_in(cut.variables, variable) && !is_in(cut.literals, i))
            literals[count++] =
                (old[i] < 0 ? -1 : 1) * (gint32)(renumbered(cut.variables, variable) + 1);
    }
    g_autoptr(ScgValue) cnf = scg_value_cnf(
        renumbered(cut.variables, scg_formula_variable_count(formula)), literals, count, NULL);
    return cnf != NULL && scg_value_kind(formula) == SCG_KIND_QBF
               ? quantified_like(formula, cnf, cut.variables)
               : g_steal_pointer(&cnf);
}

static ScgValue *without_clauses(const ScgValue *formula, Span gone)
{
    return cut_formula(formula, (FormulaCut){.clauses = gone});
}

static ScgValue *without_variables(const ScgValue *formula, Span gone)
{
    return cut_formula(formula, (FormulaCut){.variables = gone});
}

static bool shrink_formula(const Visitor *visitor, const ScgValue *formula)
{
    if (offer_cuts(visitor, formula, scg_formula_clause_count(formula), without_clauses) ||
        offer_cuts(visitor, formula, scg_formula_variable_count(formula), without_variables))
        return true;
    size_t count = 0;
    const gint32 *literals = scg_formula_literals(formula, &count);
    for (size_t i = 0; i < count; i++)
        if (literals[i] != 0 &&
            offer(visitor, cut_formula(formula, (FormulaCut){.literals = {i, i + 1}})))
            return true;
    return false;
}

bool scg_value_shrink(ScgValue *value, ScgShrinkVisitor visit, void *data)
{
    const Visitor *visitor = &(Visitor){visit, data};
    switch (scg_value_kind(value)) {
    case SCG_KIND_BOOL:
        return scg_value_as_bool(value) && offer(visitor, scg_value_bool(false));
    case SCG_KIND_INT:
        return shrink_int(visitor, scg_value_as_int(value));
    case SCG_KIND_REAL:
        return shrink_real(visitor, scg_value_as_real(value));
    case SCG_KIND_STRING:
        return offer_cuts(visitor, value, (size_t)g_utf8_strlen(scg_value_as_text(value), -1),
                          without_characters);
    case SCG_KIND_LIST:
    case SCG_KIND_SET:
        return offer_cuts(visitor, value, scg_value_count(value), without_members) ||
               shrink_members(visitor, value);
    case SCG_KIND_RECORD:
        return shrink_members(visitor, value);
    case SCG_KIND_DIGRAPH:
    case SCG_KIND_GRAPH:
        return shrink_graph(visitor, value);
    case SCG_KIND_CNF:
    case SCG_KIND_QBF:
        return shrink_formula(visitor, value);
    default:
        return false;
    }
}
