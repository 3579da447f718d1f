#include "formats/readers.h"

#include <stdlib.h>
#include <string.h>

#include "value/graph.h"

#define MAX_NAME_BYTES 1024

struct ScgBuilder {
    ScgKind kind;
    size_t max_edges;
    size_t max_nodes;
    size_t node_count;
    GHashTable *by_name; /* name to node + 1; `names` owns the keys */
    GPtrArray *names;    /* by node; the labels, if nodes are numbered */
    GArray *edges;
    GArray *lines; /* of each edge */
    bool weighted;
    size_t text_names;      /* that are not integers */
    const char *first_text; /* of those */
    size_t first_text_line;
};

ScgBuilder *scg_builder_new(ScgKind kind, size_t max_edges, size_t max_nodes)
{
    ScgBuilder *builder = g_new(ScgBuilder, 1);
    *builder = (ScgBuilder){.kind = kind,
                            .max_edges = max_edges,
                            .max_nodes = max_nodes,
                            .by_name = g_hash_table_new(scg_text_hash, g_str_equal),
                            .names = g_ptr_array_new_null_terminated(1, g_free, TRUE),
                            .edges = g_array_new(FALSE, FALSE, sizeof(ScgEdge)),
                            .lines = g_array_new(FALSE, FALSE, sizeof(guint32))};
    return builder;
}

void scg_builder_free(ScgBuilder *builder)
{
    g_hash_table_unref(builder->by_name);
    g_ptr_array_unref(builder->names);
    g_array_unref(builder->edges);
    g_array_unref(builder->lines);
    g_free(builder);
}

/* Why `name` cannot be a node's, or NULL. */
static const char *fault_in_name(const char *name)
{
    if (strlen(name) > MAX_NAME_BYTES)
        return "is longer than the " G_STRINGIFY(MAX_NAME_BYTES) " bytes that a name may have";
    for (const char *c = name; *c != '\0'; c = g_utf8_next_char(c))
        if (g_unichar_iscntrl(g_utf8_get_char(c)))
            return "has a control character; look for a stray quote or a second separator";
    if (strchr(name, ' ') != NULL && name[strspn(name, "0123456789 ")] == '\0')
        return "is several numbers; use one separator throughout";
    return NULL;
}

/* One spelling for what is one name: spreadsheets turn 7 into 7.0, and accents have two forms. */
static char *respell(const char *name)
{
    gint64 number;
    if (strchr(name, '.') != NULL && scg_text_to_int(name, &number))
        return g_strdup_printf("%ld", number);
    /* Normalising takes quadratic time on a long run of accents. */
    return g_str_is_ascii(name) || strlen(name) > MAX_NAME_BYTES
               ? NULL
               : g_utf8_normalize(name, -1, G_NORMALIZE_NFC);
}

bool scg_builder_name(ScgBuilder *builder, const char *name, size_t line, guint32 *node,
                      GError **error)
{
    g_autofree char *respelled = respell(name);
    name = respelled != NULL ? respelled : name;
    size_t found = GPOINTER_TO_SIZE(g_hash_table_lookup(builder->by_name, name));
    if (found == 0) {
        const char *fault = fault_in_name(name);
        if (fault != NULL)
            return scg_text_refuse(line, name, fault, error);
        if (builder->node_count == SCG_GRAPH_MAX_NODES)
            return scg_fail(error, SCG_ERROR_LIMIT, "a graph may have %d nodes",
                            SCG_GRAPH_MAX_NODES);
        char *copy = g_strdup(name);
        gint64 number;
        if (!scg_text_to_int(name, &number) && builder->text_names++ == 0) {
            builder->first_text = copy;
            builder->first_text_line = line;
        }
        found = ++builder->node_count;
        g_ptr_array_add(builder->names, copy);
        g_hash_table_insert(builder->by_name, copy, GSIZE_TO_POINTER(found));
    }
    *node = (guint32)(found - 1);
    return true;
}

bool scg_builder_read_size(ScgBuilder *builder, const ScgRows *rows, size_t column, GError **error)
{
    gint64 count;
    if (!scg_rows_int(rows, column, 0, SCG_GRAPH_MAX_NODES, "a count of nodes", &count, error) ||
        !scg_check_declared(count, builder->max_nodes, "nodes", error))
        return false;
    builder->node_count = (size_t)count;
    g_ptr_array_set_size(builder->names, (gint)count);
    return true;
}

bool scg_builder_read_node(const ScgBuilder *builder, const ScgRows *rows, size_t column,
                           guint32 *node, GError **error)
{
    gint64 number;
    if (!scg_rows_int(rows, column, 1, (gint64)builder->node_count, "a node", &number, error))
        return false;
    *node = (guint32)(number - 1);
    return true;
}

void scg_builder_label(ScgBuilder *builder, guint32 node, const char *label)
{
    if (builder->names->pdata[node] == NULL && *label != '\0' && fault_in_name(label) == NULL)
        builder->names->pdata[node] = g_utf8_normalize(label, -1, G_NORMALIZE_NFC);
}

bool scg_fail_too_many_edges(size_t max_edges, GError **error)
{
    return scg_fail(error, SCG_ERROR_LIMIT,
                    "the graph has more than %zu edges; raise SCG_MAX_EDGES to read it", max_edges);
}

bool scg_builder_add(ScgBuilder *builder, ScgFileEdge edge, GError **error)
{
    if (builder->edges->len >= builder->max_edges)
        return scg_fail_too_many_edges(builder->max_edges, error);
    guint32 line = (guint32)edge.line;
    g_array_append_val(builder->edges, ((ScgEdge){edge.from, edge.to, edge.weight}));
    g_array_append_val(builder->lines, line);
    builder->weighted |= edge.weight != 1;
    if (!edge.both_ways || builder->kind == SCG_KIND_GRAPH)
        return true;
    return scg_builder_add(builder, (ScgFileEdge){edge.to, edge.from, edge.weight, line, false},
                           error);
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

static void settle_labels(ScgBuilder *builder)
{
    void **names = builder->names->pdata;
    bool distinct = true;
    for (size_t i = 0; distinct && i < builder->node_count; i++)
        distinct = names[i] != NULL && g_hash_table_add(builder->by_name, names[i]);
    g_hash_table_remove_all(builder->by_name);
    for (size_t i = 0; !distinct && i < builder->node_count; i++) {
        g_free(names[i]);
        names[i] = g_strdup_printf("%zu", i + 1);
    }
}

static char **steal_names(ScgBuilder *builder)
{
    for (size_t i = 0; i < builder->node_count; i++) {
        char number[24];
        g_snprintf(number, sizeof number, "%zu", i);
        if (strcmp(builder->names->pdata[i], number) != 0)
            return (char **)g_ptr_array_steal(builder->names, NULL);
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
            g_clear_error(error);
            scg_fail(error, SCG_ERROR_INVALID,
                     "line %u: the edge from \"%s\" to \"%s\" weighs %ld, but %ld on line %u; "
                     "keep one",
                     lines[edge - edges], (char *)builder->names->pdata[edge->from],
                     (char *)builder->names->pdata[edge->to], edge->weight, earlier->weight,
                     lines[earlier - edges]);
            return;
        }
        g_tree_insert(seen, edge, edge);
    }
}

/* What is left of a name without its case, its width and a full stop. */
static char *loosen(const char *name)
{
    g_autofree char *narrow = g_utf8_normalize(name, -1, G_NORMALIZE_NFKC);
    char *loose = g_utf8_casefold(narrow, -1);
    if (g_str_has_suffix(loose, "."))
        loose[strlen(loose) - 1] = '\0';
    return loose;
}

static void note_lookalikes(const ScgBuilder *builder, GString *notes)
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(scg_text_hash, g_str_equal, g_free, NULL);
    for (char **name = (char **)builder->names->pdata; *name != NULL; name++) {
        g_autofree char *loose = loosen(*name);
        const char *other = g_hash_table_lookup(seen, loose);
        if (other != NULL) {
            g_string_append_printf(notes, "; note that \"%s\" and \"%s\" are two nodes", other,
                                   *name);
            return;
        }
        g_hash_table_insert(seen, g_steal_pointer(&loose), *name);
    }
}

/* Any text can be a name, so a slip of the hand makes a new node. This points out likely ones. */
static bool check_names(const ScgBuilder *builder, GString *notes, GError **error)
{
    if (builder->text_names == 0)
        return true;
    if (builder->text_names * 2 > builder->node_count) {
        note_lookalikes(builder, notes);
        return true;
    }
    if (builder->first_text[0] == '#' ||
        scg_text_is_heading(builder->first_text, "na|nan|null|none|inf|infinity"))
        return scg_text_refuse(builder->first_text_line, builder->first_text,
                               "is a missing number, not a node; mend or remove the row", error);
    g_string_append_printf(notes, "; note that \"%s\" on line %zu is a node among numbered ones",
                           builder->first_text, builder->first_text_line);
    return true;
}

ScgReading *scg_builder_finish(ScgBuilder *builder, const char *format, const char *notes,
                               GError **error)
{
    g_autoptr(GString) all_notes = g_string_new(notes);
    if (!check_names(builder, all_notes, error))
        return NULL;
    if (g_hash_table_size(builder->by_name) > 0)
        sort_names(builder);
    else
        settle_labels(builder);

    /* Only weights can clash, and then the edges are needed again to say where. */
    size_t given = builder->edges->len;
    ScgEdge *edges = builder->weighted ? g_memdup2(builder->edges->data, given * sizeof(ScgEdge))
                                       : g_array_steal(builder->edges, NULL);
    ScgValue *graph = scg_value_graph(builder->kind, builder->node_count, edges, given, error);
    if (graph == NULL) {
        blame_weights(builder, error);
        return NULL;
    }
    ScgReading *reading = scg_reading_new(graph, format, all_notes->str);
    reading->names = steal_names(builder);
    return reading;
}
