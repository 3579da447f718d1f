/* Graphs and formulas from the plain records that JSON and Lua give. */
#include <string.h>

#include "value/formula.h"
#include "value/graph.h"
#include "value/layout.h"

/* What reading one graph or formula gathers. */
typedef struct {
    gint64 size; /* nodes or variables */
    GArray *items;
    GString **path;
    GError **error;
} Reader;

typedef bool (*ReadItem)(Reader *reader, const ScgValue *item);

static bool mismatch(Reader *reader, const ScgValue *value, const char *expected)
{
    scg_cast_mismatch(value, expected, reader->error);
    return false;
}

/* The first two of `fields` must be there. */
static bool check_fields(const ScgValue *record, const char *const *fields, GError **error)
{
    for (size_t i = 0; i < record->count; i++) {
        if (!g_strv_contains(fields, record->names[i])) {
            g_autofree char *expected = g_strdup_printf("\"%s\" and \"%s\"", fields[0], fields[1]);
            return scg_cast_unknown_field(record->names[i], expected, error);
        }
    }
    for (size_t i = 0; i < 2; i++)
        if (scg_value_field(record, fields[i]) == NULL)
            return scg_fail(error, SCG_ERROR_INVALID, "the field \"%s\" is missing", fields[i]);
    return true;
}

static bool read_size(Reader *reader, const ScgValue *record, const char *field, gint64 most)
{
    const ScgValue *size = scg_value_field(record, field);
    bool good = scg_cast_int(size, &reader->size, reader->error);
    if (good && reader->size < 0)
        good = mismatch(reader, size, "a count");
    if (good && reader->size > most)
        good = scg_fail(reader->error, SCG_ERROR_LIMIT, "there may be at most %ld %s, not %ld",
                        most, field, reader->size);
    if (!good)
        scg_cast_blame(reader->path, ".%s", field);
    return good;
}

static bool read_each(Reader *reader, const ScgValue *list, ReadItem read)
{
    if (!scg_cast_is_sequence(list))
        return mismatch(reader, list, "a list");
    for (size_t i = 0; i < list->count; i++) {
        if (!read(reader, list->members[i])) {
            scg_cast_blame(reader->path, "[%zu]", i);
            return false;
        }
    }
    return true;
}

static bool read_field(Reader *reader, const ScgValue *record, const char *field, ReadItem read)
{
    const ScgValue *list = scg_value_field(record, field);
    if (list == NULL || read_each(reader, list, read))
        return true;
    scg_cast_blame(reader->path, ".%s", field);
    return false;
}

static bool read_edge(Reader *reader, const ScgValue *item)
{
    if (scg_value_kind(item) != SCG_KIND_LIST || item->count < 2 || item->count > 3)
        return mismatch(reader, item, "[from, to] or [from, to, weight]");
    gint64 numbers[3] = {0, 0, 1};
    for (size_t i = 0; i < item->count; i++) {
        if (!scg_cast_int(item->members[i], &numbers[i], reader->error))
            return false;
        if (i < 2 && (numbers[i] < 0 || numbers[i] >= reader->size))
            return scg_fail(reader->error, SCG_ERROR_INVALID,
                            "%ld is not a node of a graph of %ld nodes; nodes count from 0",
                            numbers[i], reader->size);
    }
    ScgEdge edge = {(guint32)numbers[0], (guint32)numbers[1], numbers[2]};
    g_array_append_val(reader->items, edge);
    return true;
}

ScgValue *scg_cast_graph(const ScgValue *record, ScgKind kind, GString **path, GError **error)
{
    static const char *const FIELDS[] = {"nodes", "edges", "directed", NULL};
    if (!check_fields(record, FIELDS, error))
        return NULL;
    const ScgValue *directed = scg_value_field(record, "directed");
    if (directed != NULL && directed != scg_value_bool(kind == SCG_KIND_DIGRAPH))
        return scg_fail_null(error, SCG_ERROR_INVALID, "\"directed\" must be %s",
                             kind == SCG_KIND_DIGRAPH ? "true in a digraph" : "false in a graph");

    g_autoptr(GArray) edges = g_array_new(FALSE, FALSE, sizeof(ScgEdge));
    Reader reader = {.items = edges, .path = path, .error = error};
    if (!read_size(&reader, record, "nodes", SCG_GRAPH_MAX_NODES) ||
        !read_field(&reader, record, "edges", read_edge))
        return NULL;
    size_t count;
    ScgEdge *taken = g_array_steal(edges, &count);
    return scg_value_graph(kind, (size_t)reader.size, taken, count, error);
}

static bool read_literal(Reader *reader, const ScgValue *item)
{
    gint64 number;
    if (!scg_cast_int(item, &number, reader->error))
        return false;
    if (number == 0 || number < -reader->size || number > reader->size)
        return scg_fail(reader->error, SCG_ERROR_INVALID,
                        "%ld is not in a formula of %ld variables; variables count from 1", number,
                        reader->size);
    gint32 literal = (gint32)number;
    g_array_append_val(reader->items, literal);
    return true;
}

static bool read_clause(Reader *reader, const ScgValue *item)
{
    if (!read_each(reader, item, read_literal))
        return false;
    gint32 end = 0;
    g_array_append_val(reader->items, end);
    return true;
}

static bool is_word(const ScgValue *value, const char *word)
{
    return scg_value_kind(value) == SCG_KIND_STRING && strcmp(value->text, word) == 0;
}

static bool read_block(Reader *reader, const ScgValue *item)
{
    if (scg_value_kind(item) != SCG_KIND_LIST || item->count != 2 ||
        !(is_word(item->members[0], "forall") || is_word(item->members[0], "exists")))
        return mismatch(reader, item, "[\"forall\", variables] or [\"exists\", variables]");
    g_autoptr(GArray) variables = g_array_new(FALSE, FALSE, sizeof(gint32));
    Reader inner = {reader->size, variables, reader->path, reader->error};
    if (!read_each(&inner, item->members[1], read_literal)) {
        scg_cast_blame(reader->path, "[1]");
        return false;
    }
    bool universal = is_word(item->members[0], "forall");
    for (guint i = 0; i < variables->len; i++) {
        ScgQuantified quantified = {g_array_index(variables, gint32, i), universal};
        g_array_append_val(reader->items, quantified);
    }
    return true;
}

ScgValue *scg_cast_formula(const ScgValue *record, ScgKind kind, GString **path, GError **error)
{
    const char *fields[] = {"variables", "clauses", kind == SCG_KIND_QBF ? "prefix" : NULL, NULL};
    g_autoptr(GArray) literals = g_array_new(FALSE, FALSE, sizeof(gint32));
    Reader reader = {.items = literals, .path = path, .error = error};
    if (!check_fields(record, fields, error) ||
        !read_size(&reader, record, "variables", SCG_FORMULA_MAX_VARIABLES) ||
        !read_field(&reader, record, "clauses", read_clause))
        return NULL;
    g_autoptr(ScgValue) cnf =
        scg_value_cnf((size_t)reader.size, (gint32 *)literals->data, literals->len, error);
    if (cnf == NULL || kind == SCG_KIND_CNF)
        return g_steal_pointer(&cnf);

    g_autoptr(GArray) prefix = g_array_new(FALSE, FALSE, sizeof(ScgQuantified));
    reader.items = prefix;
    if (!read_field(&reader, record, "prefix", read_block))
        return NULL;
    return scg_value_qbf(cnf, (ScgQuantified *)prefix->data, prefix->len, error);
}
