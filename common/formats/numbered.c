/* Graph formats that say how many nodes there are, and number them from 1: Matrix Market, Gset,
 * DIMACS and Pajek. */
#include <string.h>

#include "formats/readers.h"

/* Reads "from to [weight]", starting at the column `first`. */
static bool read_edge(ScgBuilder *builder, const ScgRows *rows, const ScgColumns *columns,
                      size_t first, bool both_ways, GError **error)
{
    ScgFileEdge edge = {.line = rows->line, .both_ways = both_ways};
    return scg_builder_read_node(builder, rows, first + columns->from, &edge.from, error) &&
           scg_builder_read_node(builder, rows, first + columns->to, &edge.to, error) &&
           scg_columns_read_weight(columns, rows, first, &edge.weight, error) &&
           scg_builder_add(builder, edge, error);
}

/* Reads the edges below the size line, whose last column says how many there are. A file that was
 * cut short must not pass for a smaller graph. */
static bool read_counted_edges(ScgBuilder *builder, ScgRows *rows, const ScgColumns *columns,
                               bool both_ways, GError **error)
{
    size_t size_line = rows->line;
    gint64 promised, found = 0;
    if (!scg_rows_int(rows, rows->count - 1, 0, G_MAXINT64, "a count of edges", &promised, error) ||
        !scg_builder_read_size(builder, rows, 0, error))
        return false;
    for (; scg_rows_next(rows); found++)
        if (!read_edge(builder, rows, columns, 0, both_ways, error))
            return false;
    return scg_rows_finish(rows, error) &&
           (found == promised || scg_fail(error, SCG_ERROR_INVALID,
                                          "line %zu: the size line promises %ld edges, but %ld "
                                          "follow; the file may be cut short",
                                          size_line, promised, found));
}

static const char *note_weights(const ScgColumns *columns, bool file_has_weights)
{
    if (columns->weighted)
        return ", with weights";
    return file_has_weights ? ", weights not read (columns 1,2,3 would read them)" : "";
}

ScgReading *scg_read_gset(ScgRows *rows, ScgBuilder *builder, GError **error)
{
    const ScgColumns columns = {.from = 0, .to = 1, .weight = 2, .weighted = true};
    if (!read_counted_edges(builder, rows, &columns, false, error))
        return NULL;
    return scg_builder_finish(builder, "Gset", note_weights(&columns, true), error);
}

ScgReading *scg_read_matrix_market(const char *text, ScgColumns columns, ScgBuilder *builder,
                                   GError **error)
{
    const char *start = strcasestr(text, "%MatrixMarket");
    g_autofree char *banner = g_ascii_strdown(start, (gssize)strcspn(start, "\n"));
    if (strstr(banner, "coordinate") == NULL || strstr(banner, "skew") != NULL)
        return scg_fail_null(error, SCG_ERROR_INVALID,
                             "line 1: a graph is a coordinate matrix, general or symmetric");
    char separator = scg_rows_detect_separator(text, scg_graph_comment_marks);
    g_autoptr(ScgRows) rows = scg_rows_new(text, separator, scg_graph_comment_marks);
    rows->tabs_may_be_spaces = true;
    if (!scg_rows_next(rows) || rows->count != 3 || strcmp(rows->fields[0], rows->fields[1]) != 0)
        return scg_fail_null(error, SCG_ERROR_INVALID,
                             "line %zu: a graph is a square matrix; its size line is \"n n edges\"",
                             MAX(rows->line, 1));
    bool symmetric = strstr(banner, "symmetric") != NULL || strstr(banner, "hermitian") != NULL;
    if (!scg_columns_resolve(&columns, NULL, error) ||
        !read_counted_edges(builder, rows, &columns, symmetric, error))
        return NULL;
    return scg_builder_finish(builder, symmetric ? "symmetric Matrix Market" : "Matrix Market",
                              note_weights(&columns, strstr(banner, "pattern") == NULL), error);
}

ScgReading *scg_read_dimacs_graph(const char *text, ScgColumns columns, ScgBuilder *builder,
                                  GError **error)
{
    g_autoptr(ScgRows) rows = scg_rows_new(text, ' ', (const char *const[]){"c", "#", "%", NULL});
    bool good = scg_columns_resolve(&columns, NULL, error), sized = false, has_weights = false;
    while (good && scg_rows_next(rows)) {
        const char *word = rows->fields[0];
        if (!sized && strcmp(word, "p") == 0) {
            good = sized = scg_builder_read_size(builder, rows, 2, error);
        } else if (sized && (strcmp(word, "e") == 0 || strcmp(word, "a") == 0)) {
            good = read_edge(builder, rows, &columns, 1, word[0] == 'e', error);
            has_weights |= rows->count > 3;
        } else if (strcmp(word, "n") != 0) {
            good = scg_text_refuse(rows->line, word, "does not start an edge", error);
        }
    }
    if (!good || !scg_rows_finish(rows, error))
        return NULL;
    return scg_builder_finish(builder, "DIMACS", note_weights(&columns, has_weights), error);
}

typedef enum { PAJEK_START, PAJEK_VERTICES, PAJEK_PAIRS, PAJEK_LISTS, PAJEK_OTHER } PajekSection;

typedef struct {
    ScgBuilder *builder;
    ScgColumns columns;
    PajekSection section;
    bool both_ways;
    bool has_weights;
} Pajek;

static bool open_section(Pajek *pajek, const ScgRows *rows, GError **error)
{
    const char *word = rows->fields[0];
    PajekSection before = pajek->section;
    if (before == PAJEK_START && scg_text_is_heading(word, "network"))
        return true;
    if (before == PAJEK_START && scg_text_is_heading(word, "vertices")) {
        pajek->section = PAJEK_VERTICES;
        return scg_builder_read_size(pajek->builder, rows, 1, error);
    }
    if (before == PAJEK_START)
        return scg_text_refuse(rows->line, word, "comes before *Vertices", error);
    pajek->both_ways = scg_text_starts(word, "*edges");
    if (scg_text_is_heading(word, "arcs|edges"))
        pajek->section = PAJEK_PAIRS;
    else if (scg_text_is_heading(word, "arcslist|edgeslist"))
        pajek->section = PAJEK_LISTS;
    else if (scg_text_is_heading(word, "partition|vector|permutation|cluster") ||
             (before == PAJEK_OTHER && scg_text_is_heading(word, "vertices")))
        pajek->section = PAJEK_OTHER;
    else
        return scg_text_refuse(rows->line, word,
                               "cannot be read; save one network, as *Arcs or *Edges", error);
    return true;
}

static bool read_pajek_row(Pajek *pajek, const ScgRows *rows, GError **error)
{
    if (rows->fields[0][0] == '*')
        return open_section(pajek, rows, error);
    if (pajek->section == PAJEK_START || pajek->section == PAJEK_OTHER)
        return true;
    if (pajek->section == PAJEK_PAIRS) {
        pajek->has_weights |= rows->count > 2;
        return read_edge(pajek->builder, rows, &pajek->columns, 0, pajek->both_ways, error);
    }
    guint32 node;
    if (!scg_builder_read_node(pajek->builder, rows, 0, &node, error))
        return false;
    if (pajek->section == PAJEK_VERTICES)
        scg_builder_label(pajek->builder, node, scg_rows_field(rows, 1));
    for (size_t i = 1; pajek->section == PAJEK_LISTS && i < rows->count; i++)
        if (!read_edge(pajek->builder, rows, &(ScgColumns){.to = i}, 0, pajek->both_ways, error))
            return false;
    return true;
}

ScgReading *scg_read_pajek(const char *text, ScgColumns columns, ScgBuilder *builder,
                           GError **error)
{
    if (!scg_columns_resolve(&columns, NULL, error))
        return NULL;
    Pajek pajek = {.builder = builder, .columns = columns};
    g_autoptr(ScgRows) rows = scg_rows_new(text, ' ', scg_graph_comment_marks);
    while (scg_rows_next(rows))
        if (!read_pajek_row(&pajek, rows, error))
            return NULL;
    if (!scg_rows_finish(rows, error))
        return NULL;
    return scg_builder_finish(builder, "Pajek", note_weights(&columns, pajek.has_weights), error);
}
