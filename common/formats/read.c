/* Chooses a reader by what the text looks like. A file's name is no guide. */
#include <string.h>

#include "formats/readers.h"
#include "value/formula.h"
#include "value/graph.h"
#include "value/json.h"

#define MEGABYTE ((size_t)1024 * 1024)
/* A format shows itself within this many bytes. */
#define SNIFF_BYTES 65536

ScgReading *scg_reading_new(ScgValue *value, const char *format, const char *notes)
{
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
    reading->summary = g_string_free(g_string_append(summary, notes), FALSE);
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
    *limits = (ScgReadLimits){SCG_READ_DEFAULT_MAX_BYTES, SCG_READ_DEFAULT_MAX_EDGES,
                              SCG_READ_DEFAULT_MAX_DECLARED};
    return read_limit("SCG_MAX_FILE_MB", MEGABYTE, &limits->max_bytes, error) &&
           read_limit("SCG_MAX_EDGES", 1, &limits->max_edges, error) &&
           read_limit("SCG_MAX_DECLARED", 1, &limits->max_declared, error);
}

bool scg_read_allows(const ScgReadLimits *limits, size_t size, GError **error)
{
    size_t most =
        limits != NULL && limits->max_bytes > 0 ? limits->max_bytes : SCG_READ_DEFAULT_MAX_BYTES;
    return size <= most ||
           scg_fail(error, SCG_ERROR_LIMIT,
                    "the file is larger than %zu MB; raise SCG_MAX_FILE_MB to read it",
                    most / MEGABYTE);
}

bool scg_check_declared(gint64 count, size_t most, const char *what, GError **error)
{
    return count <= (gint64)most ||
           scg_fail(
               error, SCG_ERROR_LIMIT,
               "a file of this size may have %zu %s, not %ld; raise SCG_MAX_DECLARED to read it",
               most, what, count);
}

/* Parses JSON whose `field`, if it has one, may be a count. */
static ScgValue *parse_counted(const char *text, const char *field, size_t most, GError **error)
{
    g_autoptr(ScgValue) plain = scg_value_parse(text, strlen(text), NULL, error);
    if (plain == NULL)
        return NULL;
    ScgValue *given =
        scg_value_kind(plain) == SCG_KIND_RECORD ? scg_value_field(plain, field) : NULL;
    g_autoptr(ScgValue) count =
        given != NULL ? scg_value_cast(given, scg_type_basic(SCG_KIND_INT), NULL) : NULL;
    return count == NULL || scg_check_declared(scg_value_as_int(count), most, field, error)
               ? g_steal_pointer(&plain)
               : NULL;
}

static bool looks_like(const char *start, const char *pattern)
{
    return g_regex_match_simple(pattern, start, G_REGEX_CASELESS | G_REGEX_MULTILINE | G_REGEX_RAW,
                                0);
}

static bool is_json(const char *text)
{
    /* JSON under a comment is refused as JSON, which says so, and not as an edge list. */
    text += strspn(text, " \t\n");
    while (g_str_has_prefix(text, "//") || g_str_has_prefix(text, "```")) {
        text = strchrnul(text, '\n');
        text += strspn(text, " \t\n");
    }
    return *text == '{' || *text == '[';
}

static ScgReading *read_json(const char *text, const ScgType *type, GError **error)
{
    ScgValue *value = scg_value_parse(text, strlen(text), type, error);
    return value != NULL ? scg_reading_new(value, "JSON", "") : NULL;
}

static ScgReading *read_json_formula(const char *text, const ScgType *type, size_t max_variables,
                                     GError **error)
{
    g_autoptr(ScgValue) plain = parse_counted(text, "variables", max_variables, error);
    ScgValue *formula = plain != NULL ? scg_value_cast(plain, type, error) : NULL;
    return formula != NULL ? scg_reading_new(formula, "JSON", "") : NULL;
}

static ScgReading *read_json_graph(const char *text, ScgKind kind, size_t max_edges,
                                   size_t max_nodes, ScgBuilder *builder, GError **error)
{
    g_autoptr(ScgValue) plain = parse_counted(text, "nodes", max_nodes, error);
    if (plain == NULL)
        return NULL;
    const ScgValue *nodes =
        scg_value_kind(plain) == SCG_KIND_RECORD ? scg_value_field(plain, "nodes") : NULL;
    if (nodes == NULL || scg_value_kind(nodes) == SCG_KIND_LIST)
        return scg_read_node_link(plain, builder, error);
    g_autoptr(ScgValue) graph = scg_value_cast(plain, scg_type_basic(kind), error);
    if (graph == NULL ||
        (scg_graph_edge_count(graph) > max_edges && !scg_fail_too_many_edges(max_edges, error)))
        return NULL;
    return scg_reading_new(g_steal_pointer(&graph), "JSON", "");
}

static ScgReading *read_text_graph(const char *text, ScgColumns columns, ScgBuilder *builder,
                                   GError **error)
{
    g_autofree char *start = g_strndup(text, strnlen(text, SNIFF_BYTES));
    if (looks_like(start, "%MatrixMarket\\s+matrix"))
        return scg_read_matrix_market(text, columns, builder, error);
    if (looks_like(start, "^[ \t]*\\*vertices[ \t]+\\d"))
        return scg_read_pajek(text, columns, builder, error);
    if (looks_like(start, "^p[ \t]+(edges?|col|sp)[ \t]+\\d+[ \t]+\\d"))
        return scg_read_dimacs_graph(text, columns, builder, error);
    if (looks_like(start, "^p[ \t]+cnf[ \t]+\\d+[ \t]+\\d"))
        return scg_fail_null(error, SCG_ERROR_INVALID, "the file is a formula, not a graph");
    if (looks_like(start,
                   "\\A\\s*<[?!gh]|^[ \t]*(strict )?(di)?graph\\b[^\n,;]{0,80}\n?[ \t]*[[{]"))
        return scg_fail_null(error, SCG_ERROR_INVALID,
                             "XML, HTML, DOT and GML cannot be read; export an edge list");
    return scg_read_edge_list(text, columns, builder, error);
}

static ScgReading *read_graph(const char *text, const ScgType *type, const char *columns,
                              size_t max_edges, size_t max_nodes, GError **error)
{
    g_auto(GStrv) wanted = columns != NULL ? g_strsplit(columns, ",", -1) : NULL;
    if (wanted != NULL && (!g_utf8_validate(columns, -1, NULL) || g_strv_length(wanted) < 2 ||
                           g_strv_length(wanted) > 3))
        return scg_fail_null(error, SCG_ERROR_INVALID, "columns are FROM,TO or FROM,TO,WEIGHT");
    for (char **column = wanted; column != NULL && *column != NULL; column++)
        g_strstrip(*column);

    ScgKind kind = scg_type_kind(type) == SCG_KIND_GRAPH ? SCG_KIND_GRAPH : SCG_KIND_DIGRAPH;
    g_autoptr(ScgBuilder) builder = scg_builder_new(kind, max_edges, max_nodes);
    g_autoptr(ScgReading) reading =
        is_json(text)
            ? read_json_graph(text, kind, max_edges, max_nodes, builder, error)
            : read_text_graph(text, (ScgColumns){.wanted = wanted, .to = 1}, builder, error);
    g_autoptr(ScgValue) checked =
        reading != NULL ? scg_value_cast(reading->value, type, error) : NULL;
    return checked != NULL ? g_steal_pointer(&reading) : NULL;
}

ScgReading *scg_read_value(const char *bytes, size_t size, const ScgType *type, const char *columns,
                           const ScgReadLimits *limits, GError **error)
{
    if (!scg_read_allows(limits, size, error))
        return NULL;
    g_autofree char *text = scg_text_decode(bytes, size, error);
    if (text == NULL)
        return NULL;
    size_t max_edges =
        limits != NULL && limits->max_edges > 0 ? limits->max_edges : SCG_READ_DEFAULT_MAX_EDGES;
    size_t max_count = MIN(size, max_edges) + (limits != NULL && limits->max_declared > 0
                                                   ? limits->max_declared
                                                   : SCG_READ_DEFAULT_MAX_DECLARED);
    ScgKind kind = scg_type_kind(type);
    switch (kind) {
    case SCG_KIND_DIGRAPH:
    case SCG_KIND_GRAPH:
    case SCG_KIND_DAG:
        return read_graph(text, type, columns, max_edges, max_count, error);
    case SCG_KIND_CNF:
    case SCG_KIND_QBF:
        return is_json(text) ? read_json_formula(text, type, max_count, error)
                             : scg_read_dimacs(text, kind, max_count, error);
    case SCG_KIND_STRING:
        return scg_reading_new(scg_value_string(text), "text", "");
    case SCG_KIND_ALGO:
        return scg_reading_new(scg_value_algo(text), "Lua source", "");
    default:
        return read_json(text, type, error);
    }
}
