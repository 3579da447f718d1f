/* Chooses a reader: by the owner's option, else by what the file says that it is, else by its
 * extension. What is left is delimited text, which is read only if it has just one shape. */
#include <string.h>

#include "formats/delimited.h"
#include "formats/gzip.h"
#include "formats/readers.h"
#include "value/formula.h"
#include "value/graph.h"
#include "value/json.h"

#define MEGABYTE ((size_t)1024 * 1024)
/* JSON under a comment is refused as JSON, which says so. */
#define JSON_SIGNATURE "\\A(\\s*+(//|```).*+)*+\\s*+[[{]"

/* Where two signatures match, the first counts. */
const ScgGraphFormat scg_graph_formats[] = {
    {"json|cyjs", "JSON", JSON_SIGNATURE, scg_read_json_graph},
    {"graphml|graphmlz", "GraphML", "\\A\\s*+<[^\\0]*?\\bgraphml\\b", scg_read_xml},
    {"gexf", "GEXF", "\\A\\s*+<[^\\0]*?\\bgexf\\b", scg_read_xml},
    {"html|xgmml", "XML other than GraphML and GEXF", "\\A\\s*+<([?!]|html|graph )", NULL},
    {"mtx|matrix-market", "Matrix Market", "%MatrixMarket\\s+matrix", scg_read_matrix_market},
    {"pajek|net|paj", "Pajek", "^[ \t]*+\\*vertices[ \t]+\\d", scg_read_pajek},
    {"dimacs|col|clq", "DIMACS", "^p[ \t]+(edges?|col|sp)[ \t]+\\d+[ \t]+\\d",
     scg_read_dimacs_graph},
    {"max", "a DIMACS flow problem", "^p[ \t]+(max|min|asn)[ \t]+\\d+[ \t]+\\d", NULL},
    {"cnf|wcnf|qdimacs", "a formula", "^p[ \t]+w?cnf[ \t]+\\d+[ \t]+\\d", NULL},
    {"gml", "GML", "(^|[\"\\d] )[ \t]*+graph\\s*+\\[\\s*+(\\]|\\w+\\s)", scg_read_gml},
    {"dot|gv", "DOT", "^[ \t]*+(strict )?(di)?graph\\b[^\n,;]{0,80}\n?[ \t]*+\\{(?![}'])", NULL},
    {"konect", "KONECT", SCG_KONECT_BANNER, scg_read_konect},
    {"multiline-adjlist", "a multiline adjacency list", SCG_NETWORKX_LIST "[^\\0]*? \\{['}]", NULL},
    {"adjlist|adjacency-list", "adjacency list", SCG_NETWORKX_LIST, scg_read_adjacency_list},
    {"g6|s6", "graph6 or sparse6", "\\A>>(graph|sparse)6<<", NULL},
    {"leda|gw", "LEDA", "^LEDA\\.GRAPH$", NULL},
    {"dl", "UCINET DL", "\\Adl[\\s,]+n ?=", NULL},
    {"gdf", "GDF", "\\Anodedef>", NULL},
    {"vna", "VNA", "^\\*(node|tie) data", NULL},
    {"tlp", "Tulip", "\\A\\(tlp ", NULL},
    {"tgf", "TGF", NULL, NULL},
    {"metis", "METIS", NULL, NULL},
    {"edges|edge-list", "edge list", NULL, scg_read_edge_list},
    {"matrix|adjacency-matrix", "adjacency matrix", NULL, scg_read_matrix},
    {"counted|gset", "edges under their counts, as in Gset", NULL, scg_read_counted},
    {"sif", "SIF", NULL, scg_read_sif},
    {"ncol", "NCOL", NULL, scg_read_ncol},
    {"lgl", "LGL", NULL, scg_read_lgl},
    {0},
};

/* Takes `value`, which is NULL after a failure. */
static ScgReading *new_reading(ScgValue *value, const char *format, const ScgInput *input)
{
    if (value == NULL)
        return NULL;
    GString *summary = g_string_new(format);
    ScgKind kind = scg_value_kind(value);
    if (kind == SCG_KIND_DIGRAPH || kind == SCG_KIND_GRAPH) {
        scg_text_append_count(summary, scg_graph_node_count(value), "node");
        scg_text_append_count(summary, scg_graph_edge_count(value), "edge");
    } else if (kind == SCG_KIND_CNF || kind == SCG_KIND_QBF) {
        scg_text_append_count(summary, scg_formula_variable_count(value), "variable");
        scg_text_append_count(summary, scg_formula_clause_count(value), "clause");
    } else if (kind == SCG_KIND_STRING || kind == SCG_KIND_ALGO) {
        scg_text_append_count(summary, strlen(scg_value_as_text(value)), "byte");
    } else if (kind == SCG_KIND_LIST || kind == SCG_KIND_SET) {
        scg_text_append_count(summary, scg_value_count(value), "member");
    }
    ScgReading *reading = g_new0(ScgReading, 1);
    reading->value = value;
    reading->summary = g_string_free(g_string_append(summary, input->notes->str), FALSE);
    return reading;
}

void scg_reading_free(ScgReading *reading)
{
    if (reading == NULL)
        return;
    scg_value_unref(reading->value);
    g_strfreev(reading->names);
    g_free(reading->summary);
    g_free(reading);
}

/* Leaves `limit` alone if the variable is not set. */
static bool read_limit(const char *variable, size_t unit, size_t *limit, GError **error)
{
    const char *text = g_getenv(variable);
    guint64 number;
    if (text == NULL || *text == '\0')
        return true;
    if (!g_ascii_string_to_unsigned(text, 10, 1, 1000000000, &number, NULL))
        return scg_fail(error, SCG_ERROR_INVALID, "%s must be a whole number from 1 to 1000000000",
                        variable);
    *limit = number * unit;
    return true;
}

bool scg_read_limits_from_environment(ScgReadLimits *limits, GError **error)
{
    *limits = SCG_READ_DEFAULT_LIMITS;
    return read_limit("SCG_MAX_FILE_MB", MEGABYTE, &limits->max_bytes, error) &&
           read_limit("SCG_MAX_EDGES", 1, &limits->max_edges, error) &&
           read_limit("SCG_MAX_DECLARED", 1, &limits->max_declared, error);
}

bool scg_read_allows(const ScgReadLimits *limits, size_t size, GError **error)
{
    return size <= limits->max_bytes || scg_fail_past_limit(limits, limits->max_bytes / MEGABYTE,
                                                            "MB", "SCG_MAX_FILE_MB", error);
}

static const ScgGraphFormat *format_by_signature(const char *text)
{
    for (const ScgGraphFormat *format = scg_graph_formats; format->names != NULL; format++)
        if (format->signature != NULL && scg_text_matches(text, format->signature))
            return format;
    return NULL;
}

static const ScgGraphFormat *format_by_extension(const char *name)
{
    g_auto(GStrv) found = name != NULL && g_utf8_validate(name, -1, NULL)
                              ? scg_text_match(name, "\\.(?!gz$)(\\w+)(\\.gz)?$")
                              : NULL;
    return found != NULL ? scg_graph_format(found[1]) : NULL;
}

/* NULL, with `error` set, if the text has two shapes. */
static const ScgGraphFormat *format_by_shape(ScgInput *input, GError **error)
{
    static const struct {
        const char *name;
        ScgFit (*fit)(const ScgInput *input);
    } SHAPES[] = {{"matrix", scg_fit_matrix}, {"counted", scg_fit_counted}, {"lgl", scg_fit_lgl}};
    if (input->columns != NULL || input->heading != SCG_UNSAID)
        return scg_graph_format("edges");
    if (!scg_delimited_detect(input, false, error))
        return NULL;
    g_autoptr(GString) options = g_string_new("edges");
    for (size_t i = 0; i < G_N_ELEMENTS(SHAPES); i++) {
        ScgFit fit = SHAPES[i].fit(input);
        if (fit == SCG_FIT_ALONE)
            return scg_graph_format(SHAPES[i].name);
        if (fit == SCG_FIT_BESIDE_EDGES)
            g_string_append_printf(options, " %s", SHAPES[i].name);
    }
    if (strchr(options->str, ' ') == NULL)
        return scg_graph_format("edges");
    scg_fail(error, SCG_ERROR_INVALID, "the file is ambiguous: it has more than one reading");
    scg_input_offer(input, options->str, error);
    return NULL;
}

static ScgReading *read_graph(ScgInput *input, const ScgType *type, GError **error)
{
    if (input->format == NULL)
        input->format = format_by_signature(input->text);
    if (input->format == NULL && input->columns == NULL)
        input->format = format_by_extension(input->file->name);
    const ScgGraphFormat *format =
        input->format != NULL ? input->format : format_by_shape(input, error);
    if (format == NULL)
        return NULL;
    if (format->read == NULL)
        return scg_fail_null(error, SCG_ERROR_INVALID,
                             "the file is %s, which is not read as a graph; export an edge list or "
                             "GraphML",
                             format->title);
    g_autoptr(ScgBuilder) builder = scg_builder_new(
        input, scg_type_kind(type) == SCG_KIND_GRAPH ? SCG_KIND_GRAPH : SCG_KIND_DIGRAPH);
    g_auto(GStrv) names = NULL;
    g_autoptr(ScgValue) graph =
        format->read(input, builder, error) ? scg_builder_finish(builder, &names, error) : NULL;
    if (graph == NULL) {
        if (input->format != NULL)
            g_prefix_error(error, "as %s: ", format->title);
        return NULL;
    }
    ScgReading *reading = new_reading(scg_value_cast(graph, type, error), format->title, input);
    if (reading != NULL)
        reading->names = g_steal_pointer(&names);
    return reading;
}

static ScgValue *read_json(const ScgInput *input, const ScgType *type, GError **error)
{
    g_autoptr(json_t) json = scg_input_json(input, error);
    g_autoptr(ScgValue) plain = json != NULL ? scg_value_from_json(json, error) : NULL;
    if (plain == NULL)
        return NULL;
    /* A qbf lists each of its variables. */
    ScgValue *given = scg_type_kind(type) == SCG_KIND_QBF && json_is_object(json)
                          ? scg_value_field(plain, "variables")
                          : NULL;
    g_autoptr(ScgValue) count =
        given != NULL ? scg_value_cast(given, scg_type_basic(SCG_KIND_INT), NULL) : NULL;
    return count == NULL ||
                   scg_input_check_declared(input, scg_value_as_int(count), "variables", error)
               ? scg_value_cast(plain, type, error)
               : NULL;
}

static char *decode(const ScgFile *file, GError **error)
{
    if (!scg_is_gzip(file->bytes, file->size))
        return scg_text_decode(file->bytes, file->size, error);
    g_autoptr(GString) bytes = scg_gunzip(file, error);
    return bytes != NULL ? scg_text_decode(bytes->str, bytes->len, error) : NULL;
}

ScgReading *scg_read_value(const ScgFile *file, const ScgType *type, json_t *choices,
                           GError **error)
{
    g_auto(ScgInput) input = {.file = file, .notes = g_string_new(NULL), .choices = choices};
    if (!scg_read_allows(&file->limits, file->size, error) ||
        !scg_input_parse_options(&input, error))
        return NULL;
    g_autofree char *text = decode(file, error);
    if (text == NULL)
        return NULL;
    input.text = text;
    ScgKind kind = scg_type_kind(type);
    if (kind == SCG_KIND_DIGRAPH || kind == SCG_KIND_GRAPH || kind == SCG_KIND_DAG)
        return read_graph(&input, type, error);
    if (kind == SCG_KIND_STRING)
        return new_reading(scg_value_string(text), "text", &input);
    if (kind == SCG_KIND_ALGO)
        return new_reading(scg_value_algo(text), "Lua source", &input);
    if ((kind == SCG_KIND_CNF || kind == SCG_KIND_QBF) && !scg_text_matches(text, JSON_SIGNATURE))
        return new_reading(scg_read_dimacs(&input, kind, error),
                           kind == SCG_KIND_CNF ? "DIMACS" : "QDIMACS", &input);
    return new_reading(read_json(&input, type, error), "JSON", &input);
}
