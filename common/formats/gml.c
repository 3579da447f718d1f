/* GML: keys, each with a number, a string or a list in square brackets. */
#include <string.h>

#include "formats/readers.h"

/* The keys of a node or an edge that matter. */
enum { ID, LABEL, NAME, SOURCE, TARGET, WEIGHT, VALUE, DIRECTED, KEY_COUNT };
static const char *const KEYS[] = {"id",     "label",  "name",  "source",
                                   "target", "weight", "value", "directed"};

typedef struct {
    const char *rest;
    size_t line;
    GString *key;
    GString *value; /* a string has no quotes, and its entities are decoded */
    bool is_list;   /* then its pairs come next */
    GError *error;
} Gml;

static void skip_space(Gml *gml)
{
    for (; g_ascii_isspace(*gml->rest) || *gml->rest == '#'; gml->rest++) {
        if (*gml->rest == '#')
            gml->rest = strchrnul(gml->rest, '\n') - 1;
        gml->line += *gml->rest == '\n';
    }
}

/* Appends the character that `text` starts with, and returns how many bytes spell it. */
static size_t append_character(GString *out, const char *text)
{
    static const char *const ENTITIES[] = {"&amp;", "&quot;", "&lt;", "&gt;", "&apos;"};
    for (size_t i = 0; *text == '&' && i < G_N_ELEMENTS(ENTITIES); i++) {
        if (scg_text_starts(text, ENTITIES[i])) {
            g_string_append_c(out, "&\"<>'"[i]);
            return strlen(ENTITIES[i]);
        }
    }
    if (text[0] == '&' && text[1] == '#') {
        bool hex = text[2] == 'x';
        char *end;
        guint64 code = g_ascii_strtoull(text + 2 + hex, &end, hex ? 16 : 10);
        if (*end == ';' && code > 0 && code <= G_MAXINT && g_unichar_validate((gunichar)code)) {
            g_string_append_unichar(out, (gunichar)code);
            return (size_t)(end + 1 - text);
        }
    }
    g_string_append_c(out, *text);
    return 1;
}

static void read_word(Gml *gml, GString *word)
{
    size_t size = strcspn(gml->rest, " \t\n[]\"");
    g_string_append_len(g_string_truncate(word, 0), gml->rest, (gssize)size);
    gml->rest += size;
}

static bool read_value(Gml *gml)
{
    skip_space(gml);
    read_word(gml, gml->value);
    gml->is_list = gml->value->len == 0 && *gml->rest == '[';
    gml->rest += gml->is_list;
    if (gml->value->len > 0 || gml->is_list)
        return true;
    if (*gml->rest != '"')
        return scg_text_refuse(gml->line, gml->key->str, "has no value", &gml->error);
    size_t line = gml->line;
    for (gml->rest++; *gml->rest != '"'; gml->rest += append_character(gml->value, gml->rest)) {
        if (*gml->rest == '\0')
            return scg_fail(&gml->error, SCG_ERROR_INVALID, "line %zu: a quote is never closed",
                            line);
        gml->line += *gml->rest == '\n';
    }
    gml->rest++;
    return true;
}

/* Moves to the next key and value. False at `end`, which is ']' or '\0', and after an error. */
static bool next_pair(Gml *gml, char end)
{
    if (gml->error != NULL)
        return false;
    skip_space(gml);
    if (*gml->rest == end) {
        gml->rest += end != '\0';
        return false;
    }
    if (*gml->rest == '\0')
        return scg_fail(&gml->error, SCG_ERROR_INVALID,
                        "a list is never closed; the file may be cut short");
    if (!g_ascii_isalpha(*gml->rest) && *gml->rest != '_')
        return scg_fail(&gml->error, SCG_ERROR_INVALID, "line %zu: expected a key", gml->line);
    read_word(gml, gml->key);
    return read_value(gml);
}

static bool is_key(const Gml *gml, const char *key)
{
    return g_ascii_strcasecmp(gml->key->str, key) == 0;
}

/* Skips the list that the pair opens, if it does. Nodes and edges are never skipped. */
static void skip_list(Gml *gml)
{
    for (size_t depth = gml->is_list; depth > 0 && gml->error == NULL;) {
        if (gml->is_list && (is_key(gml, "graph") || is_key(gml, "node") || is_key(gml, "edge")))
            scg_text_refuse(gml->line, gml->key->str,
                            "is out of place; save one graph, with no groups", &gml->error);
        gml->is_list = false;
        depth = next_pair(gml, ']') ? depth + gml->is_list : depth - 1;
    }
}

static bool read_fields(Gml *gml, GPtrArray *fields)
{
    while (next_pair(gml, ']')) {
        for (size_t i = 0; i < KEY_COUNT && !gml->is_list; i++) {
            if (!is_key(gml, KEYS[i]))
                continue;
            if (fields->pdata[i] != NULL)
                return scg_text_refuse(gml->line, KEYS[i], "is given twice", &gml->error);
            fields->pdata[i] = g_strdup(gml->value->str);
        }
        skip_list(gml);
    }
    return gml->error == NULL;
}

static bool add_node(Gml *gml, ScgBuilder *builder, char **fields)
{
    guint32 node;
    if (fields[ID] == NULL)
        return scg_text_refuse(gml->line, "node", "needs an id", &gml->error);
    if (!scg_builder_declare(builder, fields[ID], gml->line, &node, &gml->error))
        return false;
    if (fields[LABEL] != NULL || fields[NAME] != NULL)
        scg_builder_label(builder, node, fields[fields[LABEL] != NULL ? LABEL : NAME]);
    return true;
}

static bool add_edge(Gml *gml, ScgBuilder *builder, char **fields, bool directed)
{
    if (fields[SOURCE] == NULL || fields[TARGET] == NULL)
        return scg_text_refuse(gml->line, "edge", "needs a source and a target", &gml->error);
    directed = fields[DIRECTED] != NULL ? !g_str_equal(fields[DIRECTED], "0") : directed;
    ScgFileEdge edge = {.weight = 1, .line = gml->line, .both_ways = !directed};
    const char *weight = fields[fields[WEIGHT] != NULL ? WEIGHT : VALUE];
    return scg_builder_name(builder, fields[SOURCE], edge.line, &edge.from, &gml->error) &&
           scg_builder_name(builder, fields[TARGET], edge.line, &edge.to, &gml->error) &&
           (weight == NULL || scg_builder_read_weight(builder, weight, &edge, &gml->error)) &&
           scg_builder_add(builder, edge, &gml->error);
}

static void read_graph(Gml *gml, ScgBuilder *builder)
{
    bool directed = false, has_edges = false;
    while (next_pair(gml, ']')) {
        bool is_edge = is_key(gml, "edge");
        if (gml->is_list && (is_edge || is_key(gml, "node"))) {
            g_autoptr(GPtrArray) fields = g_ptr_array_new_full(KEY_COUNT, g_free);
            g_ptr_array_set_size(fields, KEY_COUNT);
            has_edges |= is_edge;
            if (!read_fields(gml, fields) ||
                !(is_edge ? add_edge(gml, builder, (char **)fields->pdata, directed)
                          : add_node(gml, builder, (char **)fields->pdata)))
                return;
        } else if (is_key(gml, "directed")) {
            directed = g_str_equal(gml->value->str, "1");
            if ((directed && has_edges) || (!directed && !g_str_equal(gml->value->str, "0")))
                scg_text_refuse(gml->line, "directed", "is 0 or 1, and comes before the edges",
                                &gml->error);
        } else {
            skip_list(gml);
        }
    }
}

bool scg_read_gml(ScgInput *input, ScgBuilder *builder, GError **error)
{
    g_autoptr(GString) key = g_string_new(NULL);
    g_autoptr(GString) value = g_string_new(NULL);
    Gml gml = {.rest = input->text, .line = 1, .key = key, .value = value};
    bool has_graph = false;
    while (next_pair(&gml, '\0')) {
        if (gml.is_list && is_key(&gml, "graph") && !has_graph) {
            has_graph = true;
            read_graph(&gml, builder);
        } else {
            skip_list(&gml);
        }
    }
    if (gml.error == NULL)
        return has_graph || scg_fail(error, SCG_ERROR_INVALID, "the file has no \"graph [\"");
    g_propagate_error(error, gml.error);
    return false;
}
