/* Graphs in JSON whose nodes go by name, as NetworkX and D3 write them. */
#include "formats/readers.h"
#include "value/json.h"

/* The first of the fields `a` and `b` that `value` has, or NULL. */
static ScgValue *either_field(const ScgValue *value, const char *a, const char *b)
{
    if (scg_value_kind(value) != SCG_KIND_RECORD)
        return NULL;
    return scg_value_field(value, a) != NULL ? scg_value_field(value, a)
                                             : scg_value_field(value, b);
}

static bool is_kind(const ScgValue *value, ScgKind kind)
{
    return value != NULL && scg_value_kind(value) == kind;
}

static bool read_name(ScgBuilder *builder, const ScgValue *name, guint32 *node)
{
    if (is_kind(name, SCG_KIND_STRING))
        return scg_builder_name(builder, scg_value_as_text(name), 1, node, NULL);
    if (!is_kind(name, SCG_KIND_INT) && !is_kind(name, SCG_KIND_REAL))
        return false;
    g_autofree char *digits = scg_value_text(name);
    return scg_builder_name(builder, digits, 1, node, NULL);
}

static bool read_edge(ScgBuilder *builder, const ScgValue *item, ScgFileEdge *edge)
{
    size_t count = scg_value_count(item);
    if (!is_kind(item, SCG_KIND_LIST))
        return read_name(builder, either_field(item, "source", "from"), &edge->from) &&
               read_name(builder, either_field(item, "target", "to"), &edge->to);
    if (count == 3) {
        g_autoptr(ScgValue) weight =
            scg_value_cast(scg_value_at(item, 2), scg_type_basic(SCG_KIND_INT), NULL);
        if (weight == NULL)
            return false;
        edge->weight = scg_value_as_int(weight);
    }
    return (count == 2 || count == 3) && read_name(builder, scg_value_at(item, 0), &edge->from) &&
           read_name(builder, scg_value_at(item, 1), &edge->to);
}

static void *refuse(const char *list, size_t index, const ScgValue *item, const char *expected,
                    GError **error)
{
    g_autofree char *found = scg_value_describe(item, 48);
    return scg_fail_null(error, SCG_ERROR_INVALID, "at %s[%zu]: expected %s, not %s", list, index,
                         expected, found);
}

ScgReading *scg_read_node_link(const ScgValue *plain, ScgBuilder *builder, GError **error)
{
    const ScgValue *nodes = either_field(plain, "nodes", "vertices");
    const ScgValue *edges =
        is_kind(plain, SCG_KIND_LIST) ? plain : either_field(plain, "edges", "links");
    if (!is_kind(edges, SCG_KIND_LIST) || (nodes != NULL && !is_kind(nodes, SCG_KIND_LIST)))
        return scg_fail_null(error, SCG_ERROR_INVALID,
                             "expected a graph such as {\"nodes\": 2, \"edges\": [[0, 1]]}");
    guint32 listed = 0, node;
    for (size_t i = 0; nodes != NULL && i < scg_value_count(nodes); i++) {
        const ScgValue *item = scg_value_at(nodes, i), *id = either_field(item, "id", "name");
        if (!read_name(builder, id != NULL ? id : item, &node))
            return refuse("nodes", i, item, "a name or {\"id\": name}", error);
        listed = MAX(listed, node + 1);
    }

    bool both_ways = either_field(plain, "directed", "directed") == scg_value_bool(false);
    bool has_weights = false;
    for (size_t i = 0; i < scg_value_count(edges); i++) {
        const ScgValue *item = scg_value_at(edges, i);
        ScgFileEdge edge = {.weight = 1, .line = 1, .both_ways = both_ways};
        if (!read_edge(builder, item, &edge))
            return refuse("edges", i, item, "[from, to] or {\"source\": from, \"target\": to}",
                          error);
        if (nodes != NULL && MAX(edge.from, edge.to) >= listed)
            return refuse("edges", i, item, "ends that \"nodes\" lists", error);
        if (!scg_builder_add(builder, edge, error))
            return NULL;
        has_weights |= either_field(item, "weight", "value") != NULL;
    }
    return scg_builder_finish(builder, "JSON", has_weights ? ", weights not read" : "", error);
}
