/* Adjacency matrices, with or without names along the top and down the side. */
#include <string.h>

#include "formats/delimited.h"
#include "formats/readers.h"

/* A wider one would not fit in any file that is read. */
#define MAX_SIZE 100000

typedef struct {
    char **top;  /* the names of the columns, or NULL */
    size_t side; /* 1 if each row starts with its name */
    size_t size;
} Shape;

static void clear_shape(Shape *shape)
{
    g_strfreev(shape->top);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Shape, clear_shape)

/* Leaves `rows` on the first row of numbers. */
static bool find_shape(ScgRows *rows, Shape *shape)
{
    if (!scg_rows_next(rows) || rows->count > MAX_SIZE)
        return false;
    size_t width = rows->count;
    bool empty_corner = *rows->fields[0] == '\0';
    bool has_top = empty_corner || !scg_text_is_number(rows->fields[width - 1]);
    g_auto(GStrv) first = g_strdupv(rows->fields);
    if (has_top && !scg_rows_next(rows))
        return false;
    shape->side = empty_corner || !scg_text_is_number(rows->fields[0]) ||
                  (has_top && rows->count == width + 1);
    /* R leaves out the corner. */
    size_t corner = shape->side && !(has_top && rows->count == width + 1);
    shape->size = width - corner;
    shape->top = has_top ? g_strdupv(first + corner) : NULL;
    return shape->size > 0;
}

static bool is_zero(const char *text)
{
    return *text == '\0' || g_str_equal(text, "0") ||
           (scg_text_is_number(text) && strcspn(text, "123456789") >= strcspn(text, "eE"));
}

/* Files of three or four columns are more often edges with their weights. */
ScgFit scg_fit_matrix(const ScgInput *input)
{
    g_autoptr(ScgRows) rows = scg_delimited_rows(input);
    g_auto(Shape) shape = {0};
    size_t count = 0, zeros = 0, from, to;
    if (!find_shape(rows, &shape) || (shape.size == 1 && shape.side) ||
        (shape.top != NULL && scg_find_usual_ends(shape.top, &from, &to)))
        return SCG_FIT_NONE;
    bool bits = true, empty_diagonal = true, labels_match = shape.top != NULL && shape.side;
    do {
        if (rows->count > shape.side + shape.size ||
            (shape.side && shape.top == NULL && scg_text_is_number(rows->fields[0])) ||
            (!labels_match && rows->count < shape.side + shape.size))
            return SCG_FIT_NONE;
        labels_match =
            labels_match && count < shape.size && g_str_equal(rows->fields[0], shape.top[count]);
        for (size_t i = shape.side; i < rows->count; i++) {
            gint64 number = 0;
            bool zero = is_zero(rows->fields[i]);
            if (!zero && !scg_text_is_number(rows->fields[i]))
                return SCG_FIT_NONE;
            zeros += zero;
            bits =
                bits && (zero || (scg_text_to_whole(rows->fields[i], &number) == SCG_WHOLE_EXACT &&
                                  number == 1));
            empty_diagonal &= zero || i - shape.side != count;
        }
        if (++count > shape.size && !bits)
            return SCG_FIT_NONE;
    } while (scg_rows_next(rows));

    bool square = count == shape.size, named = shape.top != NULL || shape.side;
    if (labels_match && square)
        return scg_text_is_number(shape.top[0]) && shape.size == 2 ? SCG_FIT_BESIDE_EDGES
                                                                   : SCG_FIT_ALONE;
    /* Read as edges, "0 1" over "1 0" is the same graph. */
    if (shape.size < 3)
        return square && bits && !named && !(empty_diagonal && zeros == 2) ? SCG_FIT_BESIDE_EDGES
                                                                           : SCG_FIT_NONE;
    if ((bits && (count > 2 || shape.size > 3)) || (square && empty_diagonal && shape.size > 3))
        return SCG_FIT_ALONE;
    return square && (zeros >= count || count > 4) ? SCG_FIT_BESIDE_EDGES : SCG_FIT_NONE;
}

/* Gives each column's node: by the names on top, else by those down the side, else by number. */
static bool name_columns(ScgInput *input, ScgBuilder *builder, const Shape *shape, guint32 *nodes,
                         GError **error)
{
    if (shape->top == NULL && !shape->side) {
        for (guint32 i = 0; i < shape->size; i++)
            nodes[i] = i;
        return scg_builder_number(builder, (gint64)shape->size, 0, error);
    }
    g_autoptr(ScgRows) rows = scg_delimited_rows(input);
    for (size_t i = 0; i < shape->size; i++) {
        if ((i == 0 || shape->top == NULL) && !scg_rows_next(rows))
            break;
        if (!scg_builder_declare(builder, shape->top != NULL ? shape->top[i] : rows->fields[0],
                                 rows->line, &nodes[i], error))
            return false;
    }
    return true;
}

static bool read_row(ScgBuilder *builder, const ScgRows *rows, const Shape *shape,
                     const guint32 *nodes, guint32 from, GError **error)
{
    size_t width = shape->side + shape->size;
    /* Where the columns have names, a spreadsheet's empty cells are zeros. */
    if (rows->count > width ||
        (rows->count < width && !(shape->top != NULL && shape->side && rows->separator != ' ')))
        return scg_fail(error, SCG_ERROR_INVALID, "line %zu has %zu fields, but the matrix has %zu",
                        rows->line, rows->count, width);
    for (size_t i = shape->side; i < rows->count; i++) {
        if (is_zero(rows->fields[i]))
            continue;
        if (!scg_text_is_number(rows->fields[i]))
            return scg_text_refuse(rows->line, rows->fields[i], "is not a number", error);
        ScgFileEdge edge = {
            .weight = 1, .from = from, .to = nodes[i - shape->side], .line = rows->line};
        if ((!g_str_equal(rows->fields[i], "1") &&
             !scg_builder_read_weight(builder, rows->fields[i], &edge, error)) ||
            !scg_builder_add(builder, edge, error))
            return false;
    }
    return true;
}

/* Where a matrix has no names, R heads its columns V1, V2 and its rows 1, 2. */
static bool is_unnamed(const Shape *shape, size_t row, const char *name)
{
    gint64 number;
    return shape->top != NULL && shape->top[row][0] == 'V' &&
           g_str_equal(shape->top[row] + 1, name) && scg_text_to_int(name, &number) &&
           number == (gint64)row + 1;
}

bool scg_read_matrix(ScgInput *input, ScgBuilder *builder, GError **error)
{
    if (!scg_delimited_detect(input, false, error))
        return false;
    g_autoptr(ScgRows) rows = scg_delimited_rows(input);
    g_auto(Shape) shape = {0};
    if (!find_shape(rows, &shape))
        return scg_rows_finish(rows, error) &&
               scg_fail(error, SCG_ERROR_INVALID, "a matrix has from 1 to %d rows of numbers",
                        MAX_SIZE);
    g_autofree guint32 *nodes = g_new0(guint32, shape.size);
    g_autofree bool *has_row = g_new0(bool, shape.size);
    if (!name_columns(input, builder, &shape, nodes, error))
        return false;
    size_t count = 0;
    do {
        if (count++ >= shape.size)
            continue;
        guint32 from = nodes[count - 1];
        if (shape.side && !is_unnamed(&shape, count - 1, rows->fields[0]) &&
            !scg_delimited_read_node(builder, rows, 0, &from, error))
            return false;
        if (from >= shape.size || has_row[from])
            return scg_text_refuse(rows->line, rows->fields[0],
                                   "must name one row and one column of the matrix", error);
        has_row[from] = true;
        if (!read_row(builder, rows, &shape, nodes, from, error))
            return false;
    } while (scg_rows_next(rows));
    if (!scg_rows_finish(rows, error))
        return false;
    if (count == shape.size)
        return true;
    scg_fail(error, SCG_ERROR_INVALID,
             "an adjacency matrix is square, but this has %zu rows and %zu columns", count,
             shape.size);
    return input->format == NULL && scg_input_offer(input, "1,2", error);
}
