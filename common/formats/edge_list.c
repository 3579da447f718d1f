/* Edge lists and CSV. A first look at the top of the file tells titles and a heading from edges. */
#include <string.h>

#include "formats/readers.h"

#define SAMPLE_ROWS 200
#define MAX_TITLE_ROWS 10

#define USUAL_WORDS "source|target|from|to|origin|destination"
#define FROM_WORDS "source|src|from|origin|tail|parent|sender|node1|vertex1|id1|nodea"
#define TO_WORDS \
    "target|tgt|to|destination|dest|dst|head|child|receiver|recipient|node2|vertex2|id2|nodeb"

const char *const scg_graph_comment_marks[] = {"#", "%", "//", "```", NULL};

/* The first rows of the file. */
typedef struct {
    char **rows[SAMPLE_ROWS];
    size_t lines[SAMPLE_ROWS];
    size_t widths[SAMPLE_ROWS];
    size_t count;
} Sample;

static void clear_sample(Sample *sample)
{
    for (size_t i = 0; i < sample->count; i++)
        g_strfreev(sample->rows[i]);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Sample, clear_sample)

static ScgRows *open_rows(const char *text)
{
    char separator = scg_rows_detect_separator(text, scg_graph_comment_marks);
    ScgRows *rows = scg_rows_new(text, separator, scg_graph_comment_marks);
    rows->tabs_may_be_spaces = true;
    return rows;
}

static void take_sample(const char *text, Sample *sample)
{
    g_autoptr(ScgRows) rows = open_rows(text);
    for (; sample->count < SAMPLE_ROWS && scg_rows_next(rows); sample->count++) {
        sample->rows[sample->count] = g_strdupv(rows->fields);
        sample->lines[sample->count] = rows->line;
        sample->widths[sample->count] = rows->count;
    }
}

static const char *cell(const Sample *sample, size_t row, size_t column)
{
    return column < sample->widths[row] ? sample->rows[row][column] : "";
}

static bool is_number(const char *text)
{
    return strpbrk(text, "0123456789") != NULL && text[strspn(text, "+-.,eE0123456789")] == '\0' &&
           !g_ascii_isalpha(text[0]);
}

/* A missing number is not text. */
static bool is_text(const char *text)
{
    return *text != '\0' && !is_number(text) && strpbrk(text, "-?") != text &&
           !scg_text_is_heading(text, "na|nan|null|none");
}

/* Matches "Source", "source_id" and "FromNodeId" alike. */
static bool find_word(char *const *row, const char *words, size_t *column)
{
    static const char *const ENDINGS[] = {"", "id", "node", "nodeid", "name", "vertex"};
    for (size_t i = 0; i < G_N_ELEMENTS(ENDINGS); i++) {
        g_autofree char *joint = g_strconcat(ENDINGS[i], "|", NULL);
        g_autoptr(GString) headings = g_string_append_c(g_string_new(words), '|');
        g_string_replace(headings, "|", joint, 0);
        g_string_truncate(headings, headings->len - 1);
        for (*column = 0; row[*column] != NULL; ++*column)
            if (scg_text_is_heading(row[*column], headings->str))
                return true;
    }
    return false;
}

/* Whether `row` has the headings that the user named or, if none, a usual word for each end. */
static bool names_columns(char *const *row, ScgColumns *columns)
{
    ScgColumns found = *columns;
    if (columns->wanted != NULL && !scg_columns_resolve(&found, NULL, NULL))
        return scg_columns_resolve(&found, row, NULL);
    if (!find_word(row, FROM_WORDS, &found.from) || !find_word(row, TO_WORDS, &found.to))
        return false;
    *columns = found;
    return true;
}

/* Whether either of the row's ends is an end in a later row too. */
static bool reappears(const Sample *sample, size_t row, const ScgColumns *columns)
{
    const char *ends[] = {cell(sample, row, columns->from), cell(sample, row, columns->to), NULL};
    for (size_t later = row + 1; later < sample->count; later++)
        if (g_strv_contains(ends, cell(sample, later, columns->from)) ||
            g_strv_contains(ends, cell(sample, later, columns->to)))
            return true;
    return false;
}

/* The first row of the unbroken numbers that end the sample's `column`, or the sample's count. */
static size_t numbers_start(const Sample *sample, size_t column)
{
    size_t start = sample->count;
    for (size_t row = sample->count; row-- > 0 && !is_text(cell(sample, row, column));)
        if (is_number(cell(sample, row, column)))
            start = row;
    return start;
}

/* Whether `row` is text over a column of numbers, or has a usual word that is no node's name. */
static bool looks_like_heading(const Sample *sample, size_t row, const ScgColumns *columns)
{
    const char *from = cell(sample, row, columns->from), *to = cell(sample, row, columns->to);
    if (!is_text(from) || !is_text(to))
        return false;
    for (size_t column = 0; column < sample->widths[row] && row + 1 < sample->count; column++)
        if (is_text(cell(sample, row, column)) && numbers_start(sample, column) == row + 1)
            return true;
    return (scg_text_is_heading(from, USUAL_WORDS) || scg_text_is_heading(to, USUAL_WORDS)) &&
           !reappears(sample, row, columns);
}

/* Whether `row` can only be an edge, so that no title or heading can come after it. */
static bool is_surely_edge(const Sample *sample, size_t row, const ScgColumns *columns)
{
    const char *from = cell(sample, row, columns->from), *to = cell(sample, row, columns->to);
    return (is_number(from) && is_number(to)) ||
           (*from != '\0' && *to != '\0' && reappears(sample, row, columns));
}

/* The heading's row, or the sample's count. A heading's usual words choose the columns. */
static size_t find_heading(const Sample *sample, ScgColumns *columns)
{
    size_t found = sample->count;
    const ScgColumns given = *columns;
    for (size_t row = 0; row < MIN(sample->count, MAX_TITLE_ROWS + 1); row++) {
        bool as_wide_as_edges = sample->widths[row] == sample->widths[sample->count - 1];
        if (names_columns(sample->rows[row], columns) ||
            (found == sample->count && looks_like_heading(sample, row, &given))) {
            found = row;
            /* Otherwise it may be a title, such as "Links from page to page". */
            if (as_wide_as_edges)
                break;
        } else if (found < sample->count || is_surely_edge(sample, row, &given)) {
            break;
        }
    }
    return found;
}

/* Whether every row from `first` on has `width` fields. */
static bool all_as_wide(const Sample *sample, size_t first, size_t width)
{
    for (size_t row = first; row < sample->count; row++)
        if (sample->widths[row] != width)
            return false;
    return true;
}

/* Counts the titles of a file that has no heading. */
static bool count_titles(const Sample *sample, const ScgColumns *columns, size_t *titles,
                         GError **error)
{
    size_t numbers = MAX(numbers_start(sample, columns->from), numbers_start(sample, columns->to));
    *titles = 0;
    for (size_t row = 0; row + 1 < MIN(sample->count, MAX_TITLE_ROWS + 1); row++) {
        if (is_surely_edge(sample, row, columns))
            break;
        size_t width = sample->widths[row + 1];
        bool odd = sample->widths[row] != width && all_as_wide(sample, row + 1, width);
        bool over_numbers = numbers == row + 1 && sample->widths[row] > 2 && odd;
        if ((sample->widths[row] == 1 && *titles == row) || over_numbers ||
            (odd && sample->lines[row + 1] > sample->lines[row] + 1))
            *titles = row + 1;
        else if (odd && row + 3 < sample->count && columns->wanted == NULL)
            return scg_fail(error, SCG_ERROR_INVALID,
                            "line %zu has %zu fields, but the lines below have %zu; start a title "
                            "with #, or name the columns (1,2) if it is an edge",
                            sample->lines[row], sample->widths[row], width);
    }
    return true;
}

static bool is_size_line(const Sample *sample, size_t row, gint64 *nodes, gint64 *edges)
{
    return sample->widths[row] == 2 && scg_text_to_int(cell(sample, row, 0), nodes) &&
           scg_text_to_int(cell(sample, row, 1), edges) && *nodes > 0 && *edges > 0;
}

static bool read_name(ScgBuilder *builder, const ScgRows *rows, size_t column, guint32 *node,
                      GError **error)
{
    const char *name = scg_rows_field(rows, column);
    if (*name == '\0')
        return scg_fail(error, SCG_ERROR_INVALID,
                        "line %zu: column %zu is empty; an edge needs two nodes", rows->line,
                        column + 1);
    if (strcmp(name, "->") == 0 || strcmp(name, "--") == 0)
        return scg_text_refuse(rows->line, name, "is not a node; name the columns (1,3)", error);
    return scg_builder_name(builder, name, rows->line, node, error);
}

static bool read_edge(ScgBuilder *builder, const ScgRows *rows, const ScgColumns *columns,
                      GError **error)
{
    ScgFileEdge edge = {.line = rows->line};
    return read_name(builder, rows, columns->from, &edge.from, error) &&
           read_name(builder, rows, columns->to, &edge.to, error) &&
           scg_columns_read_weight(columns, rows, 0, &edge.weight, error) &&
           scg_builder_add(builder, edge, error);
}

/* Where the edges are. */
typedef struct {
    ScgColumns columns;
    char **heading; /* or NULL */
    size_t titles;
    size_t first; /* row */
} Layout;

static bool find_layout(const Sample *sample, Layout *layout, GError **error)
{
    ScgColumns *columns = &layout->columns;
    ScgColumns numbered = *columns;
    if (scg_columns_resolve(&numbered, NULL, NULL))
        *columns = numbered;
    size_t heading = find_heading(sample, columns);
    if (heading < sample->count) {
        layout->heading = sample->rows[heading];
        layout->titles = heading;
        layout->first = heading + 1;
    } else {
        if (!count_titles(sample, columns, &layout->titles, error))
            return false;
        layout->first = layout->titles;
    }
    if (heading < sample->count && columns->wanted == NULL &&
        scg_text_is_heading(cell(sample, heading, columns->to), "weight"))
        return scg_fail(error, SCG_ERROR_INVALID,
                        "line %zu: column 2 holds weights; an edge needs two columns of nodes",
                        sample->lines[heading]);
    return scg_columns_resolve(columns, layout->heading, error);
}

/* Two names that are in no other edge may as well be a heading that has none of the usual words. */
static bool may_be_heading(const Sample *sample, const Layout *layout)
{
    const ScgColumns *columns = &layout->columns;
    return layout->heading == NULL && columns->wanted == NULL &&
           layout->first + 1 < sample->count &&
           is_text(cell(sample, layout->first, columns->from)) &&
           is_text(cell(sample, layout->first, columns->to)) &&
           !reappears(sample, layout->first, columns);
}

static char *describe_layout(const Sample *sample, const Layout *layout, size_t comments)
{
    size_t width = sample->widths[layout->first];
    const ScgColumns *columns = &layout->columns;
    GString *notes = g_string_new(layout->heading != NULL ? ", a heading" : ", no heading");
    g_string_append_printf(notes, ", columns %zu,%zu", columns->from + 1, columns->to + 1);
    if (columns->weighted)
        g_string_append_printf(notes, " and weights in %zu", columns->weight + 1);
    else if (width > 2)
        g_string_append_printf(notes, " of %zu (no weights)", width);
    if (layout->titles > 0)
        scg_text_append_count(notes, layout->titles, "title row");
    if (comments > 0)
        scg_text_append_count(notes, comments, "comment line");
    if (may_be_heading(sample, layout))
        g_string_append_printf(notes,
                               "; line %zu is read as an edge, though its names may be a heading: "
                               "if so, give them as FILE:FROM,TO",
                               sample->lines[layout->first]);
    return g_string_free(notes, FALSE);
}

/* A spreadsheet's last row often sums up the others, and would pass for an edge. */
static bool is_footer(const ScgRows *rows)
{
    return rows->rest[strspn(rows->rest, " \t\n,;")] == '\0' &&
           scg_text_is_heading(rows->fields[0], "total|totals|grandtotal|sum");
}

/* Reads from the current row to the end. Returns how many rows were edges, or -1. */
static gint64 read_edges(ScgBuilder *builder, ScgRows *rows, const Layout *layout, GError **error)
{
    gint64 count = 0;
    do {
        /* Files joined end to end repeat their heading. */
        if (layout->heading != NULL &&
            g_strv_equal((const char *const *)rows->fields, (const char *const *)layout->heading))
            continue;
        if (is_footer(rows)) {
            scg_text_refuse(rows->line, rows->fields[0],
                            "looks like a footer; remove the row, or move it up if it is an edge",
                            error);
            return -1;
        }
        if (!read_edge(builder, rows, &layout->columns, error))
            return -1;
        count++;
    } while (scg_rows_next(rows));
    return scg_rows_finish(rows, error) ? count : -1;
}

ScgReading *scg_read_edge_list(const char *text, ScgColumns columns, ScgBuilder *builder,
                               GError **error)
{
    g_auto(Sample) sample = {.count = 0};
    take_sample(text, &sample);
    Layout layout = {.columns = columns};
    if (!find_layout(&sample, &layout, error))
        return NULL;
    g_autoptr(ScgRows) rows = open_rows(text);
    for (size_t row = 0; row <= layout.first; row++) {
        if (!scg_rows_next(rows))
            return scg_rows_finish(rows, error)
                       ? scg_fail_null(error, SCG_ERROR_INVALID, "the file has no edges")
                       : NULL;
    }

    gint64 nodes, edges;
    bool sized = columns.wanted == NULL && is_size_line(&sample, layout.first, &nodes, &edges);
    if (sized && layout.first + 1 < sample.count && all_as_wide(&sample, layout.first + 1, 3))
        return scg_read_gset(rows, builder, error);
    gint64 count = read_edges(builder, rows, &layout, error);
    if (count < 0)
        return NULL;
    if (sized && edges == count - 1 && edges > nodes && nodes > 2)
        return scg_fail_null(error, SCG_ERROR_INVALID,
                             "line %zu could count the nodes and edges, or be an edge; start it "
                             "with #, or name the columns (1,2) if it is an edge",
                             sample.lines[layout.first]);
    g_autofree char *notes = describe_layout(&sample, &layout, rows->comments);
    return scg_builder_finish(builder, "edge list", notes, error);
}
