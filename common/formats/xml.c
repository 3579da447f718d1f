/* GraphML and GEXF. Both have a <graph> of <node id> and <edge source target>. */
#include <expat.h>
#include <string.h>

#include "formats/readers.h"

#define MAX_DEPTH 64
/* It is read again for each edge. */
#define MAX_DEFAULT_BYTES 64

typedef enum { KEY_OTHER, KEY_WEIGHT, KEY_NAME, KEY_LABEL } Key;
typedef enum { IN_NEITHER, IN_NODE, IN_EDGE } Item;

typedef struct {
    XML_Parser parser;
    ScgBuilder *builder;
    GError *error;
    size_t depth;
    bool is_gexf, has_graph, undirected;
    GHashTable *keys; /* GraphML's, from id to Key */
    Key last_key;     /* the one that a <default> belongs to */
    char *default_weight;
    Item item;
    size_t item_depth;
    guint32 node;
    ScgFileEdge edge;
    bool has_weight;
    Key data; /* what `text` is gathered for */
    GString *text;
} Xml;

static const char *attribute(const char **attributes, const char *name)
{
    for (; *attributes != NULL; attributes += 2)
        if (g_str_equal(attributes[0], name))
            return attributes[1];
    return NULL;
}

static size_t line_of(const Xml *xml)
{
    return XML_GetCurrentLineNumber(xml->parser);
}

static bool refuse(Xml *xml, const char *element, const char *problem)
{
    return scg_text_refuse(line_of(xml), element, problem, &xml->error);
}

static gint64 count_in(const char **attributes, const char *name)
{
    const char *text = attribute(attributes, name);
    gint64 count;
    return text != NULL && scg_text_to_int(text, &count) ? count : -1;
}

/* Leaves `undirected` alone if there is no `word`. */
static bool read_direction(Xml *xml, const char *word, bool *undirected)
{
    if (word == NULL)
        return true;
    *undirected = scg_text_is_heading(word, "undirected|mutual|false|0");
    return *undirected || scg_text_is_heading(word, "directed|true|1") ||
           refuse(xml, word, "is neither directed nor undirected");
}

static bool start_graph(Xml *xml, const char **attributes)
{
    if (xml->has_graph)
        return refuse(xml, "graph", "comes a second time; save one graph, with no groups");
    xml->has_graph = xml->undirected = true;
    scg_builder_expect(xml->builder, count_in(attributes, "parse.nodes"),
                       count_in(attributes, "parse.edges"));
    const char *word = attribute(attributes, xml->is_gexf ? "defaultedgetype" : "edgedefault");
    if (word == NULL && !xml->is_gexf && scg_builder_is_directed(xml->builder))
        return refuse(xml, "graph", "has no edgedefault; make it directed or undirected");
    return read_direction(xml, word, &xml->undirected);
}

static bool start_key(Xml *xml, const char **attributes)
{
    const char *id = attribute(attributes, "id"), *name = attribute(attributes, "attr.name");
    if (id == NULL || xml->has_graph)
        return refuse(xml, "key", "needs an id, and comes before the graph");
    name = name != NULL ? name : id;
    bool of_nodes = g_strcmp0(attribute(attributes, "for"), "node") == 0;
    bool of_graph = g_strcmp0(attribute(attributes, "for"), "graph") == 0;
    xml->last_key = scg_text_is_heading(name, "name")    ? KEY_NAME
                    : scg_text_is_heading(name, "label") ? KEY_LABEL
                    : scg_text_is_heading(name, "weight|edgeweight") && !of_nodes && !of_graph
                        ? KEY_WEIGHT
                        : KEY_OTHER;
    if (xml->last_key != KEY_OTHER)
        g_hash_table_insert(xml->keys, g_strdup(id), GINT_TO_POINTER(xml->last_key));
    return true;
}

static bool read_weight(Xml *xml, const char *text)
{
    if (text == NULL)
        return true;
    if (xml->has_weight)
        return refuse(xml, text, "is a second weight of one edge");
    xml->has_weight = true;
    return scg_builder_read_weight(xml->builder, text, &xml->edge, &xml->error);
}

static bool start_node(Xml *xml, const char **attributes)
{
    const char *id = attribute(attributes, "id"), *label = attribute(attributes, "label");
    if (id == NULL)
        return refuse(xml, "node", "needs an id");
    if (!scg_builder_declare(xml->builder, id, line_of(xml), &xml->node, &xml->error))
        return false;
    if (label != NULL)
        scg_builder_label(xml->builder, xml->node, label);
    return true;
}

static bool start_edge(Xml *xml, const char **attributes)
{
    const char *from = attribute(attributes, "source"), *to = attribute(attributes, "target");
    if (from == NULL || to == NULL)
        return refuse(xml, "edge", "needs a source and a target");
    ScgFileEdge *edge = &xml->edge;
    *edge = (ScgFileEdge){.weight = 1, .line = line_of(xml), .both_ways = xml->undirected};
    xml->has_weight = false;
    return scg_builder_name(xml->builder, from, edge->line, &edge->from, &xml->error) &&
           scg_builder_name(xml->builder, to, edge->line, &edge->to, &xml->error) &&
           read_direction(xml, attribute(attributes, xml->is_gexf ? "type" : "directed"),
                          &edge->both_ways) &&
           read_weight(xml, attribute(attributes, "weight"));
}

static bool start_element(Xml *xml, const char *name, const char **attributes)
{
    if (++xml->depth > MAX_DEPTH)
        return refuse(xml, name, "nests more than " G_STRINGIFY(MAX_DEPTH) " deep");
    if (xml->depth == 1) {
        xml->is_gexf = g_str_equal(name, "gexf");
        return xml->is_gexf || g_str_equal(name, "graphml") ||
               refuse(xml, name, "is neither graphml nor gexf");
    }
    bool is_node = g_str_equal(name, "node");
    if (is_node || g_str_equal(name, "edge")) {
        if (!xml->has_graph || xml->item != IN_NEITHER)
            return refuse(xml, name,
                          "is not directly in the graph; save one graph, with no groups");
        xml->item = is_node ? IN_NODE : IN_EDGE;
        xml->item_depth = xml->depth;
        return is_node ? start_node(xml, attributes) : start_edge(xml, attributes);
    }
    if (g_str_equal(name, "graph"))
        return start_graph(xml, attributes);
    if (g_str_equal(name, "key"))
        return start_key(xml, attributes);
    if (g_str_equal(name, "hyperedge") || g_str_equal(name, "locator"))
        return refuse(xml, name, "is not read; save a graph of plain nodes and edges");
    if (g_str_equal(name, "attvalue") && xml->item == IN_EDGE &&
        g_strcmp0(attribute(attributes, "for"), "weight") == 0)
        return read_weight(xml, attribute(attributes, "value"));

    const char *key = attribute(attributes, "key");
    if (g_str_equal(name, "nodes"))
        scg_builder_expect(xml->builder, count_in(attributes, "count"), -1);
    else if (g_str_equal(name, "edges"))
        scg_builder_expect(xml->builder, -1, count_in(attributes, "count"));
    else if (g_str_equal(name, "default") && !xml->has_graph)
        xml->data = xml->last_key;
    else if (g_str_equal(name, "data") && key != NULL)
        xml->data = GPOINTER_TO_INT(g_hash_table_lookup(xml->keys, key));
    return true;
}

static bool end_data(Xml *xml)
{
    Key key = xml->data;
    xml->data = KEY_OTHER;
    g_autofree char *text = g_strstrip(g_strdup(xml->text->str));
    g_string_truncate(xml->text, 0);
    if (key != KEY_WEIGHT && xml->item == IN_NODE)
        scg_builder_label(xml->builder, xml->node, text);
    if (key == KEY_WEIGHT && !xml->has_graph) {
        if (strlen(text) > MAX_DEFAULT_BYTES)
            return refuse(xml, text, "is too long to be a default weight");
        g_free(xml->default_weight);
        xml->default_weight = g_steal_pointer(&text);
    }
    return key != KEY_WEIGHT || xml->item != IN_EDGE || read_weight(xml, text);
}

static bool end_element(Xml *xml)
{
    if (xml->data != KEY_OTHER && !end_data(xml))
        return false;
    if (xml->depth-- != xml->item_depth)
        return true;
    Item item = xml->item;
    xml->item = IN_NEITHER;
    xml->item_depth = 0;
    return item != IN_EDGE || ((xml->has_weight || read_weight(xml, xml->default_weight)) &&
                               scg_builder_add(xml->builder, xml->edge, &xml->error));
}

/* expat may call once more after it was stopped. */
static void on_start(void *data, const char *name, const char **attributes)
{
    Xml *xml = data;
    if (xml->error == NULL && !start_element(xml, name, attributes))
        XML_StopParser(xml->parser, XML_FALSE);
}

static void on_end(void *data, G_GNUC_UNUSED const char *name)
{
    Xml *xml = data;
    if (xml->error == NULL && !end_element(xml))
        XML_StopParser(xml->parser, XML_FALSE);
}

static void on_text(void *data, const char *text, int size)
{
    Xml *xml = data;
    if (xml->data != KEY_OTHER)
        g_string_append_len(xml->text, text, size);
}

/* Entities and default attributes would let a small file stand for a vast one. expat fetches
 * nothing by itself. */
static void on_doctype(void *data, G_GNUC_UNUSED const char *name, G_GNUC_UNUSED const char *system,
                       G_GNUC_UNUSED const char *public, int has_declarations)
{
    Xml *xml = data;
    if (has_declarations && !refuse(xml, "DOCTYPE", "may not declare entities; remove it"))
        XML_StopParser(xml->parser, XML_FALSE);
}

static bool parse(Xml *xml, const char *text)
{
    XML_SetUserData(xml->parser, xml);
    XML_SetElementHandler(xml->parser, on_start, on_end);
    XML_SetCharacterDataHandler(xml->parser, on_text);
    XML_SetStartDoctypeDeclHandler(xml->parser, on_doctype);
    /* In one piece: expat scans a token that spans pieces again with each of them. */
    size_t size = strlen(text);
    if (size > G_MAXINT / 2)
        return scg_fail(&xml->error, SCG_ERROR_LIMIT, "XML may have 1 GB; export an edge list");
    if (XML_Parse(xml->parser, text, (int)size, XML_TRUE) == XML_STATUS_OK)
        return xml->has_graph || scg_fail(&xml->error, SCG_ERROR_INVALID, "the file has no graph");
    return xml->error == NULL &&
           scg_fail(&xml->error, SCG_ERROR_INVALID, "line %zu: bad XML: %s", line_of(xml),
                    XML_ErrorString(XML_GetErrorCode(xml->parser)));
}

bool scg_read_xml(ScgInput *input, ScgBuilder *builder, GError **error)
{
    g_autoptr(GHashTable) keys = g_hash_table_new_full(scg_text_hash, g_str_equal, g_free, NULL);
    g_autoptr(GString) text = g_string_new(NULL);
    Xml xml = {.parser = XML_ParserCreate("UTF-8"), .builder = builder, .keys = keys, .text = text};
    bool good = parse(&xml, input->text);
    XML_ParserFree(xml.parser);
    g_free(xml.default_weight);
    if (!good)
        g_propagate_error(error, xml.error);
    return good;
}
