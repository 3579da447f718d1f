#include "formats/builder.h"

#include <stdlib.h>
#include <string.h>

#include "value/graph.h"

#define MAX_NAME_BYTES 1024

/* What is known of a named node. */
enum { DECLARED = 1, SPELT_PLAINLY = 2, SPELT_WITH_POINT = 4 };

struct ScgBuilder {
    ScgInput *input;
    ScgKind kind;
    size_t node_count;
    bool numbered;
    guint32 first_number;
    GHashTable *by_name; /* name to node + 1; `names` owns the keys */
    GPtrArray *names;    /* by node; empty if the nodes are numbered */
    GByteArray *flags;   /* likewise */
    GPtrArray *labels;   /* by node, as far as any has one */
    size_t declared;
    GArray *edges;
    GArray *lines; /* of each edge */
    size_t given;  /* edges, as the file counts them */
    gint64 expected_nodes, expected_edges;
    bool weighted, weights_left_out, has_both_ways;
    bool has_loose_name;    /* one that is not a plain integer */
    size_t text_names;      /* that are not integers */
    const char *first_word; /* of those */
    size_t first_word_line;
};

ScgBuilder *scg_builder_new(ScgInput *input, ScgKind kind)
{
    ScgBuilder *builder = g_new(ScgBuilder, 1);
    *builder = (ScgBuilder){.input = input,
                            .kind = kind,
                            .by_name = g_hash_table_new(scg_text_hash, g_str_equal),
                            .names = g_ptr_array_new_null_terminated(1, g_free, TRUE),
                            .flags = g_byte_array_new(),
                            .labels = g_ptr_array_new_null_terminated(1, g_free, TRUE),
                            .edges = g_array_new(FALSE, FALSE, sizeof(ScgEdge)),
                            .lines = g_array_new(FALSE, FALSE, sizeof(guint32)),
                            .expected_nodes = -1,
                            .expected_edges = -1};
    return builder;
}

void scg_builder_free(ScgBuilder *builder)
{
    g_hash_table_unref(builder->by_name);
    g_ptr_array_unref(builder->names);
    g_byte_array_unref(builder->flags);
    g_ptr_array_unref(builder->labels);
    g_array_unref(builder->edges);
    g_array_unref(builder->lines);
    g_free(builder);
}

bool scg_builder_is_directed(const ScgBuilder *builder)
{
    return builder->kind == SCG_KIND_DIGRAPH;
}

/* Why `name` cannot be a node's, or NULL. */
static const char *fault_in_name(const char *name)
{
    if (strlen(name) > MAX_NAME_BYTES)
        return "is longer than the " G_STRINGIFY(MAX_NAME_BYTES) " bytes that a name may have";
    for (const char *c = name; *c != '\0'; c = g_utf8_next_char(c))
        if (g_unichar_iscntrl(g_utf8_get_char(c)))
            return "has a control character; look for a stray quote or a second separator";
    return NULL;
}

static bool check_node_count(const ScgBuilder *builder, gint64 count, GError **error)
{
    const ScgReadLimits *limits = &builder->input->file->limits;
    size_t most = 2 * limits->max_edges + limits->max_declared;
    if (count > SCG_GRAPH_MAX_NODES)
        return scg_fail(error, SCG_ERROR_LIMIT, "a graph may have %d nodes", SCG_GRAPH_MAX_NODES);
    return (size_t)count <= most ||
           scg_fail_past_limit(limits, most, "nodes", "SCG_MAX_EDGES", error);
}

static bool add_name(ScgBuilder *builder, const char *name, size_t line, GError **error)
{
    const char *fault = fault_in_name(name);
    if (fault != NULL)
        return scg_text_refuse(line, name, fault, error);
    if (!check_node_count(builder, (gint64)builder->node_count + 1, error))
        return false;
    char *copy = g_strdup(name);
    gint64 number;
    if (!scg_text_to_int(name, &number) && builder->text_names++ == 0) {
        builder->first_word = copy;
        builder->first_word_line = line;
    }
    builder->has_loose_name |=
        builder->text_names > 0 || name[0] == '+' || (name[0] == '0' && name[1] != '\0');
    g_ptr_array_add(builder->names, copy);
    g_byte_array_append(builder->flags, &(guint8){0}, 1);
    g_hash_table_insert(builder->by_name, copy, GSIZE_TO_POINTER(++builder->node_count));
    return true;
}

bool scg_builder_name(ScgBuilder *builder, const char *name, size_t line, guint32 *node,
                      GError **error)
{
    /* One spelling for what is one name: spreadsheets turn 7 into 7.0, and accents have two forms.
     */
    gint64 number;
    bool has_point = builder->input->exact_names != SCG_YES && strchr(name, '.') != NULL &&
                     scg_text_to_int(name, &number);
    g_autofree char *respelled = has_point              ? g_strdup_printf("%ld", number)
                                 : g_str_is_ascii(name) ? NULL
                                                        : scg_text_compose(name);
    name = respelled != NULL ? respelled : name;
    size_t found = GPOINTER_TO_SIZE(g_hash_table_lookup(builder->by_name, name));
    if (found == 0 && !add_name(builder, name, line, error))
        return false;
    *node = (guint32)(found == 0 ? builder->node_count : found) - 1;
    builder->flags->data[*node] |= has_point ? SPELT_WITH_POINT : SPELT_PLAINLY;
    return true;
}

bool scg_builder_declare(ScgBuilder *builder, const char *name, size_t line, guint32 *node,
                         GError **error)
{
    if (!scg_builder_name(builder, name, line, node, error))
        return false;
    if (builder->flags->data[*node] & DECLARED)
        return scg_text_refuse(line, name, "is the name of two nodes", error);
    builder->flags->data[*node] |= DECLARED;
    builder->declared++;
    return true;
}

bool scg_builder_has_name(const ScgBuilder *builder, const char *name)
{
    g_autofree char *composed = scg_text_compose(name);
    return g_hash_table_contains(builder->by_name, composed);
}

bool scg_builder_has_words(const ScgBuilder *builder)
{
    return builder->text_names > 0;
}

bool scg_builder_number(ScgBuilder *builder, gint64 count, guint32 first, GError **error)
{
    if (!scg_input_check_declared(builder->input, count, "nodes", error) ||
        !check_node_count(builder, count, error))
        return false;
    builder->numbered = true;
    builder->node_count = (size_t)count;
    builder->first_number = first;
    return true;
}

bool scg_builder_read_node(const ScgBuilder *builder, const ScgRows *rows, size_t column,
                           guint32 *node, GError **error)
{
    gint64 number, first = builder->first_number;
    if (!scg_rows_int(rows, column, first, first + (gint64)builder->node_count - 1, "a node",
                      &number, error))
        return false;
    *node = (guint32)(number - first);
    return true;
}

void scg_builder_label(ScgBuilder *builder, guint32 node, const char *label)
{
    if (node >= builder->labels->len)
        g_ptr_array_set_size(builder->labels, (gint)node + 1);
    if (builder->labels->pdata[node] == NULL && *label != '\0' && fault_in_name(label) == NULL)
        builder->labels->pdata[node] = scg_text_compose(label);
}

void scg_builder_expect(ScgBuilder *builder, gint64 nodes, gint64 edges)
{
    builder->expected_nodes = nodes >= 0 ? nodes : builder->expected_nodes;
    builder->expected_edges = edges >= 0 ? edges : builder->expected_edges;
}

bool scg_builder_read_weight(ScgBuilder *builder, const char *text, ScgFileEdge *edge,
                             GError **error)
{
    const ScgInput *input = builder->input;
    bool unsaid = input->weighted == SCG_UNSAID;
    edge->weight = 1;
    if (input->weighted == SCG_NO || (unsaid && input->file->weights == SCG_WEIGHTS_UNUSED)) {
        builder->weights_left_out = true;
        return true;
    }
    ScgWhole whole = scg_text_to_whole(text, &edge->weight);
    if (whole == SCG_WHOLE_ROUNDED)
        return scg_text_refuse(edge->line, text, SCG_ROUNDED_PROBLEM, error);
    if (whole == SCG_WHOLE_NOT)
        return scg_input_ask(input, edge->line, text, "is not an integer weight", "unweighted",
                             error);
    if (input->separator != 0 && input->separator != ' ' && scg_text_may_be_thousands(text))
        return scg_text_refuse(edge->line, text, "may be thousands; write it with no point", error);
    if (unsaid && input->file->weights == SCG_WEIGHTS_UNKNOWN && edge->weight != 1)
        return scg_input_ask(input, edge->line, text,
                             "is a weight, which the lab may or may not use", "weighted unweighted",
                             error);
    return true;
}

static void append_edge(ScgBuilder *builder, ScgEdge edge, guint32 line)
{
    g_array_append_val(builder->edges, edge);
    g_array_append_val(builder->lines, line);
}

bool scg_builder_add(ScgBuilder *builder, ScgFileEdge edge, GError **error)
{
    const ScgReadLimits *limits = &builder->input->file->limits;
    int directed = builder->input->directed;
    append_edge(builder, (ScgEdge){edge.from, edge.to, edge.weight}, (guint32)edge.line);
    if ((directed == SCG_UNSAID ? edge.both_ways : directed == SCG_NO) &&
        scg_builder_is_directed(builder)) {
        append_edge(builder, (ScgEdge){edge.to, edge.from, edge.weight}, (guint32)edge.line);
        builder->has_both_ways = true;
    }
    builder->given++;
    builder->weighted |= edge.weight != 1;
    return builder->edges->len <= limits->max_edges ||
           scg_fail_past_limit(limits, limits->max_edges, "edges", "SCG_MAX_EDGES", error);
}

typedef struct {
    gint64 number; /* 0 unless every name is an integer */
    char *name;
    guint32 node;
} Named;

static int compare_named(const void *a, const void *b)
{
    const Named *x = a, *y = b;
    return x->number != y->number ? (x->number > y->number) - (x->number < y->number)
                                  : strcmp(x->name, y->name);
}

/* Renumbers the nodes in the order of their names, so that the order of lines does not matter. */
static void sort_names(ScgBuilder *builder)
{
    size_t count = builder->node_count;
    g_autofree Named *named = g_new(Named, count);
    bool integers = true;
    for (guint32 i = 0; i < count; i++) {
        named[i] = (Named){.name = builder->names->pdata[i], .node = i};
        integers = integers && scg_text_to_int(named[i].name, &named[i].number);
    }
    for (size_t i = 0; !integers && i < count; i++)
        named[i].number = 0;
    qsort(named, count, sizeof(Named), compare_named);

    g_autofree guint32 *place = g_new(guint32, count);
    for (guint32 i = 0; i < count; i++) {
        place[named[i].node] = i;
        builder->names->pdata[i] = named[i].name;
    }
    for (guint i = 0; i < builder->edges->len; i++) {
        ScgEdge *edge = &g_array_index(builder->edges, ScgEdge, i);
        *edge = (ScgEdge){place[edge->from], place[edge->to], edge->weight};
    }
}

/* Labels become the names if every node has one of its own. */
static void take_labels(ScgBuilder *builder)
{
    g_hash_table_remove_all(builder->by_name);
    bool distinct = builder->labels->len == builder->node_count;
    void **labels = builder->labels->pdata;
    for (size_t i = 0; distinct && i < builder->node_count; i++)
        distinct = labels[i] != NULL && g_hash_table_add(builder->by_name, labels[i]);
    if (distinct) {
        GPtrArray *names = builder->names;
        builder->names = builder->labels;
        builder->labels = names;
    }
}

static char *name_of(const ScgBuilder *builder, size_t node)
{
    return builder->names->len > 0 ? g_strdup(builder->names->pdata[node])
                                   : g_strdup_printf("%zu", node + builder->first_number);
}

static char **steal_names(ScgBuilder *builder)
{
    GPtrArray *names = builder->names;
    while (builder->first_number > 0 && names->len < builder->node_count)
        g_ptr_array_add(names, g_strdup_printf("%u", names->len + builder->first_number));
    for (size_t i = 0; i < names->len; i++) {
        char number[24];
        g_snprintf(number, sizeof number, "%zu", i);
        if (strcmp(names->pdata[i], number) != 0)
            return (char **)g_ptr_array_steal(names, NULL);
    }
    return NULL;
}

/* Says, by their lines, which two edges have the same ends and different weights. */
static void blame_weights(const ScgBuilder *builder, GError **error)
{
    g_autoptr(GTree) seen = g_tree_new(scg_edge_compare);
    ScgEdge *edges = (ScgEdge *)builder->edges->data;
    const guint32 *lines = (guint32 *)builder->lines->data;
    for (ScgEdge *edge = edges; edge < edges + builder->edges->len; edge++) {
        if (builder->kind == SCG_KIND_GRAPH && edge->from > edge->to)
            *edge = (ScgEdge){edge->to, edge->from, edge->weight};
        const ScgEdge *earlier = g_tree_lookup(seen, edge);
        if (earlier != NULL && earlier->weight != edge->weight) {
            g_autofree char *from = name_of(builder, edge->from);
            g_autofree char *to = name_of(builder, edge->to);
            g_clear_error(error);
            scg_fail(error, SCG_ERROR_INVALID,
                     "line %u: the edge from \"%s\" to \"%s\" weighs %ld, but %ld on line %u; "
                     "keep one",
                     lines[edge - edges], from, to, edge->weight, earlier->weight,
                     lines[earlier - edges]);
            return;
        }
        g_tree_insert(seen, edge, edge);
    }
}

static bool check_declared_names(const ScgBuilder *builder, GError **error)
{
    for (size_t i = 0; i < builder->node_count; i++)
        if (!(builder->flags->data[i] & DECLARED))
            return scg_text_refuse(
                0, builder->names->pdata[i],
                "is an end of an edge, but not among the nodes that the file lists", error);
    return true;
}

/* Whether `name` is the like of "b, c", and those are nodes too. */
static bool lists_nodes(const ScgBuilder *builder, const char *name)
{
    g_auto(GStrv) parts = g_strsplit_set(name, ",;|", -1);
    for (char **part = parts; *part != NULL; part++)
        if (!scg_builder_has_name(builder, g_strstrip(*part)))
            return false;
    return true;
}

static bool check_lookalikes(const ScgBuilder *builder, GError **error)
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(scg_text_hash, g_str_equal, g_free, NULL);
    for (size_t i = 0; i < builder->node_count; i++) {
        char *name = builder->names->pdata[i];
        if (strpbrk(name, ",;|") != NULL && lists_nodes(builder, name))
            return scg_input_ask(builder->input, 0, name,
                                 "may be one node, or several; give each edge a row", "exact-names",
                                 error);
        g_autofree char *loose = scg_text_loosen(name);
        const char *other = g_hash_table_lookup(seen, loose);
        g_autofree char *pointed =
            builder->text_names > 0 && builder->flags->data[i] == (SPELT_PLAINLY | SPELT_WITH_POINT)
                ? g_strconcat(name, ".0", NULL)
                : NULL;
        other = other != NULL ? other : pointed;
        if (other != NULL) {
            scg_fail(error, SCG_ERROR_INVALID,
                     "\"%s\" and \"%s\" may be one node, or two; spell one node alike throughout",
                     other, name);
            return scg_input_offer(builder->input, "exact-names", error);
        }
        g_hash_table_insert(seen, g_steal_pointer(&loose), name);
    }
    return true;
}

/* Where no list of nodes says what the names are, a slip of the hand makes a new node. */
static bool check_free_names(const ScgBuilder *builder, GError **error)
{
    if (builder->node_count == 0)
        return scg_fail(error, SCG_ERROR_INVALID, "the file has no nodes");
    if (builder->input->exact_names == SCG_YES || !builder->has_loose_name)
        return true;
    const char *word = builder->first_word;
    /* One letter among numbers, such as s or t, is meant. */
    if (builder->text_names > 0 && builder->text_names * 2 <= builder->node_count &&
        (word[1] != '\0' || !g_ascii_isalpha(word[0])))
        return scg_input_ask(builder->input, builder->first_word_line, word,
                             "is no integer, though most nodes are; mend or remove the row",
                             "exact-names", error);
    return check_lookalikes(builder, error);
}

/* A file that gives an undirected edge in both directions may count it once. */
static bool check_counts(const ScgBuilder *builder, const ScgValue *graph, GError **error)
{
    gint64 distinct = 0, edges = builder->expected_edges, nodes = builder->expected_nodes;
    const ScgEdge *all = scg_graph_edges(graph);
    for (size_t i = 0; edges >= 0 && i < scg_graph_edge_count(graph); i++)
        distinct += !builder->has_both_ways || all[i].from <= all[i].to;
    return (edges < 0 || edges == distinct ||
            scg_input_check_count(builder->input, edges, (gint64)builder->given, "edges", error)) &&
           (nodes < 0 || scg_input_check_count(builder->input, nodes, (gint64)builder->node_count,
                                               "nodes", error));
}

ScgValue *scg_builder_finish(ScgBuilder *builder, char ***names, GError **error)
{
    GString *notes = builder->input->notes;
    if (builder->has_both_ways)
        g_string_append(notes, ", undirected edges run both ways");
    if (builder->weighted || builder->weights_left_out)
        g_string_append(notes, builder->weighted ? ", with weights" : ", weights not read");
    if (!builder->numbered && !(builder->declared > 0 ? check_declared_names(builder, error)
                                                      : check_free_names(builder, error)))
        return NULL;
    take_labels(builder);
    if (!builder->numbered && builder->node_count > 0)
        sort_names(builder);

    /* Only weights can clash, and then the edges are needed again to say where. */
    size_t count = builder->edges->len;
    ScgEdge *edges = builder->weighted ? g_memdup2(builder->edges->data, count * sizeof(ScgEdge))
                                       : g_array_steal(builder->edges, NULL);
    g_autoptr(ScgValue) graph =
        scg_value_graph(builder->kind, builder->node_count, edges, count, error);
    if (graph == NULL)
        blame_weights(builder, error);
    if (graph == NULL || !check_counts(builder, graph, error))
        return NULL;
    *names = steal_names(builder);
    return g_steal_pointer(&graph);
}
