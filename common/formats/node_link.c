/* Graphs in JSON: our own, a list of pairs, and the nodes and links of networkx, D3 and Cytoscape.
 */
#include <string.h>

#include "formats/readers.h"
#include "value/graph.h"
#include "value/json.h"

typedef struct {
    ScgInput *input;
    ScgBuilder *builder;
    const json_t *nodes; /* or NULL */
    bool by_index;       /* whether a link gives its ends by their places in `nodes` */
    bool undirected;
} Graph;

static json_t *either(const json_t *object, const char *a, const char *b)
{
    return json_object_get(object, a) != NULL ? json_object_get(object, a)
                                              : json_object_get(object, b);
}

/* Cytoscape wraps each node and edge in {"data": ...}. */
static const json_t *item_at(const json_t *list, size_t index)
{
    const json_t *item = json_array_get(list, index), *data = json_object_get(item, "data");
    return json_is_object(data) && either(item, "id", "source") == NULL ? data : item;
}

/* A string or a number as text, else NULL. Free it with g_free. */
static char *text_of(const json_t *json)
{
    if (!json_is_number(json))
        return g_strdup(json_string_value(json));
    g_autoptr(ScgValue) number = scg_value_from_json(json, NULL);
    return scg_value_text(number);
}

static char *id_of(const json_t *node)
{
    const json_t *id = either(node, "id", "name");
    return text_of(!json_is_object(node) ? node : id != NULL ? id : json_object_get(node, "key"));
}

/* What a graph or an edge says of itself, else `otherwise`. */
static bool is_undirected(const json_t *object, bool otherwise)
{
    const json_t *directed = json_object_get(object, "directed");
    const json_t *undirected = json_object_get(object, "undirected");
    const char *type = json_string_value(either(object, "type", "Type"));
    if (directed != NULL || undirected != NULL)
        return json_is_false(directed) || json_is_true(undirected);
    return type != NULL && scg_text_is_heading(type, "directed|undirected")
               ? scg_text_is_heading(type, "undirected")
               : otherwise;
}

/* Gephi and graphology keep it among the "attributes". */
static const json_t *weight_of(const json_t *link)
{
    const json_t *weight = either(link, "weight", "Weight");
    if (weight == NULL)
        weight = either(json_object_get(link, "attributes"), "weight", "Weight");
    return weight != NULL ? weight : json_object_get(link, "value");
}

static bool read_nodes(Graph *graph, bool labelled, GError **error)
{
    graph->by_index = json_array_size(graph->nodes) > 0;
    for (size_t i = 0; i < json_array_size(graph->nodes); i++) {
        const json_t *item = item_at(graph->nodes, i);
        g_autofree char *id = id_of(item);
        guint32 node;
        if (!(id != NULL
                  ? scg_builder_declare(graph->builder, id, 0, &node, error)
                  : scg_fail(error, SCG_ERROR_INVALID, "expected a name or {\"id\": name}"))) {
            g_prefix_error(error, "at nodes[%zu]: ", i);
            return false;
        }
        graph->by_index &= !scg_text_is_number(id);
        if (labelled && scg_json_string(item, "name") != NULL)
            scg_builder_label(graph->builder, node, scg_json_string(item, "name"));
    }
    return true;
}

static bool read_end(const Graph *graph, const json_t *end, guint32 *node, GError **error)
{
    size_t listed = json_array_size(graph->nodes);
    if (graph->by_index && json_is_integer(end) && (size_t)json_integer_value(end) < listed) {
        *node = (guint32)json_integer_value(end);
        return true;
    }
    /* D3 replaces an end by the node itself. */
    g_autofree char *name = id_of(end);
    if (name == NULL)
        return scg_fail(error, SCG_ERROR_INVALID,
                        "expected [from, to] or {\"source\": from, \"target\": to}");
    return scg_builder_name(graph->builder, name, 0, node, error) &&
           (graph->nodes == NULL || *node < listed ||
            scg_text_refuse(0, name, "is not among the \"nodes\"", error));
}

static bool read_link(const Graph *graph, const json_t *item, GError **error)
{
    bool is_pair = json_is_array(item) && json_array_size(item) <= 3;
    const json_t *weight = is_pair ? json_array_get(item, 2) : weight_of(item);
    ScgFileEdge edge = {.weight = 1, .both_ways = is_undirected(item, graph->undirected)};
    g_autofree char *text = text_of(weight);
    if (is_pair && weight != NULL) {
        /* As in our own JSON, a third number is part of the graph in every lab. */
        if (text == NULL || scg_text_to_whole(text, &edge.weight) != SCG_WHOLE_EXACT)
            return scg_fail(error, SCG_ERROR_INVALID, "expected [from, to, integer weight]");
        edge.weight = graph->input->weighted == SCG_NO ? 1 : edge.weight;
    } else if (weight != NULL &&
               !scg_builder_read_weight(graph->builder, text != NULL ? text : "", &edge, error)) {
        return false;
    }
    return read_end(graph, is_pair ? json_array_get(item, 0) : either(item, "source", "from"),
                    &edge.from, error) &&
           read_end(graph, is_pair ? json_array_get(item, 1) : either(item, "target", "to"),
                    &edge.to, error) &&
           scg_builder_add(graph->builder, edge, error);
}

/* Three rows of three numbers, with zeros down the diagonal or nothing but 0 and 1. */
static bool may_be_matrix(const json_t *rows)
{
    bool bits = true, empty_diagonal = true;
    for (size_t i = 0; i < 9; i++) {
        const json_t *entry = json_array_get(json_array_get(rows, i / 3), i % 3);
        if (!json_is_number(entry))
            return false;
        bits &= json_number_value(entry) == 0 || json_number_value(entry) == 1;
        empty_diagonal &= i % 4 != 0 || json_number_value(entry) == 0;
    }
    return json_array_size(rows) == 3 && (bits || empty_diagonal);
}

static bool read_node_link(Graph *graph, const json_t *json, GError **error)
{
    const json_t *elements = json_object_get(json, "elements");
    const json_t *lists = elements != NULL ? elements : json;
    const json_t *links = json_is_array(json) ? json : either(lists, "edges", "links");
    graph->nodes = either(lists, "nodes", "vertices");
    graph->undirected = is_undirected(json, is_undirected(either(json, "options", "graph"), false));
    if (!json_is_array(links) || (graph->nodes != NULL && !json_is_array(graph->nodes)) ||
        (!json_is_array(json) && links != either(lists, "links", "edges")) || may_be_matrix(json))
        return scg_fail(error, SCG_ERROR_INVALID,
                        "expected one list of edges, and no adjacency list or matrix, as in "
                        "{\"nodes\": 2, \"edges\": [[0, 1]]}");
    if (!read_nodes(graph, elements != NULL, error))
        return false;
    for (size_t i = 0; i < json_array_size(links); i++) {
        if (!read_link(graph, item_at(links, i), error)) {
            g_prefix_error(error, "at edges[%zu]: ", i);
            return false;
        }
    }
    return true;
}

/* {"nodes": 3, "edges": [[0, 1]]} */
static bool read_own(const Graph *graph, const json_t *json, GError **error)
{
    ScgKind kind = scg_builder_is_directed(graph->builder) ? SCG_KIND_DIGRAPH : SCG_KIND_GRAPH;
    g_autoptr(ScgValue) plain = scg_value_from_json(json, error);
    g_autoptr(ScgValue) value =
        plain != NULL ? scg_value_cast(plain, scg_type_basic(kind), error) : NULL;
    if (value == NULL ||
        !scg_builder_number(graph->builder, (gint64)scg_graph_node_count(value), 0, error))
        return false;
    const ScgEdge *edges = scg_graph_edges(value);
    for (size_t i = 0; i < scg_graph_edge_count(value); i++) {
        ScgFileEdge edge = {.from = edges[i].from,
                            .to = edges[i].to,
                            .weight = graph->input->weighted == SCG_NO ? 1 : edges[i].weight};
        if (!scg_builder_add(graph->builder, edge, error))
            return false;
    }
    return true;
}

bool scg_read_json_graph(ScgInput *input, ScgBuilder *builder, GError **error)
{
    g_autoptr(json_t) json = scg_input_json(input, error);
    if (json == NULL)
        return false;
    Graph graph = {.input = input, .builder = builder};
    const json_t *nodes = json_object_get(json, "nodes");
    return nodes != NULL && !json_is_array(nodes) ? read_own(&graph, json, error)
                                                  : read_node_link(&graph, json, error);
}
