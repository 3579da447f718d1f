#include "value/type.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    char *name; /* a record's only */
    const ScgType *type;
} Part;

/* A type with parts lives in a counted box. */
struct ScgType {
    ScgKind kind;
    const char *word;
    size_t count;
    Part *parts;
};

static const ScgType BASIC[] = {
    [SCG_KIND_BOOL] = {.kind = SCG_KIND_BOOL, .word = "bool"},
    [SCG_KIND_INT] = {.kind = SCG_KIND_INT, .word = "int"},
    [SCG_KIND_REAL] = {.kind = SCG_KIND_REAL, .word = "real"},
    [SCG_KIND_STRING] = {.kind = SCG_KIND_STRING, .word = "string"},
    [SCG_KIND_DIGRAPH] = {.kind = SCG_KIND_DIGRAPH, .word = "digraph"},
    [SCG_KIND_GRAPH] = {.kind = SCG_KIND_GRAPH, .word = "graph"},
    [SCG_KIND_CNF] = {.kind = SCG_KIND_CNF, .word = "cnf"},
    [SCG_KIND_QBF] = {.kind = SCG_KIND_QBF, .word = "qbf"},
    [SCG_KIND_DAG] = {.kind = SCG_KIND_DAG, .word = "dag"},
    [SCG_KIND_NOTHING] = {.kind = SCG_KIND_NOTHING, .word = "nothing"},
};

const ScgType *scg_type_basic(ScgKind kind)
{
    g_assert(BASIC[kind].word != NULL);
    return &BASIC[kind];
}

static bool is_basic(const ScgType *type)
{
    return type == &BASIC[type->kind];
}

static ScgType *new_type(ScgKind kind, const char *word, const ScgType *const *parts, size_t count)
{
    ScgType *type = g_atomic_rc_box_new(ScgType);
    *type = (ScgType){kind, word, count, g_new0(Part, count)};
    for (size_t i = 0; i < count; i++)
        type->parts[i].type = scg_type_ref(parts[i]);
    return type;
}

const ScgType *scg_type_list(const ScgType *member)
{
    return new_type(SCG_KIND_LIST, "list", &member, 1);
}

const ScgType *scg_type_set(const ScgType *member)
{
    return new_type(SCG_KIND_SET, "set", &member, 1);
}

const ScgType *scg_type_algo(const ScgType *input, const ScgType *output)
{
    return new_type(SCG_KIND_ALGO, "algo", (const ScgType *[]){input, output}, 2);
}

static int compare_parts(const void *a, const void *b)
{
    return strcmp(((const Part *)a)->name, ((const Part *)b)->name);
}

const ScgType *scg_type_record(const char *const *names, const ScgType *const *types, size_t count)
{
    ScgType *type = new_type(SCG_KIND_RECORD, "", types, count);
    for (size_t i = 0; i < count; i++)
        type->parts[i].name = g_strdup(names[i]);
    if (count > 1)
        qsort(type->parts, count, sizeof(Part), compare_parts);
    return type;
}

const ScgType *scg_type_ref(const ScgType *type)
{
    return is_basic(type) ? type : g_atomic_rc_box_acquire((void *)type);
}

static void clear_type(void *box)
{
    ScgType *type = box;
    for (size_t i = 0; i < type->count; i++) {
        g_free(type->parts[i].name);
        scg_type_unref(type->parts[i].type);
    }
    g_free(type->parts);
}

void scg_type_unref(const ScgType *type)
{
    if (type != NULL && !is_basic(type))
        g_atomic_rc_box_release_full((void *)type, clear_type);
}

ScgKind scg_type_kind(const ScgType *type)
{
    return type->kind;
}

size_t scg_type_part_count(const ScgType *type)
{
    return type->count;
}

const ScgType *scg_type_part(const ScgType *type, size_t index)
{
    return type->parts[index].type;
}

const char *scg_type_field_name(const ScgType *record, size_t index)
{
    return record->parts[index].name;
}

const ScgType *scg_type_field(const ScgType *record, const char *name)
{
    for (size_t i = 0; i < record->count; i++)
        if (g_strcmp0(record->parts[i].name, name) == 0)
            return record->parts[i].type;
    return NULL;
}

/* Whether the two have one shape, and `related` holds of each pair of parts. */
static bool parts_are(const ScgType *a, const ScgType *b,
                      bool (*related)(const ScgType *, const ScgType *))
{
    if (a->kind != b->kind || a->count != b->count)
        return false;
    for (size_t i = 0; i < a->count; i++)
        if (g_strcmp0(a->parts[i].name, b->parts[i].name) != 0 ||
            (related != NULL && !related(a->parts[i].type, b->parts[i].type)))
            return false;
    return true;
}

bool scg_type_equal(const ScgType *a, const ScgType *b)
{
    return a == b || parts_are(a, b, scg_type_equal);
}

bool scg_type_fits(const ScgType *from, const ScgType *to)
{
    if (from->kind == SCG_KIND_NOTHING ||
        (from->kind == SCG_KIND_INT && to->kind == SCG_KIND_REAL) ||
        (from->kind == SCG_KIND_DAG && to->kind == SCG_KIND_DIGRAPH))
        return true;
    return parts_are(from, to, from->kind == SCG_KIND_ALGO ? scg_type_equal : scg_type_fits);
}

const ScgType *scg_type_join(const ScgType *a, const ScgType *b)
{
    if (scg_type_fits(b, a))
        return scg_type_ref(a);
    if (scg_type_fits(a, b))
        return scg_type_ref(b);
    if (a->kind == SCG_KIND_ALGO || !parts_are(a, b, NULL))
        return NULL;

    ScgType *joined = new_type(a->kind, a->word, NULL, 0);
    joined->parts = g_new0(Part, a->count);
    for (size_t i = 0; i < a->count; i++) {
        const ScgType *part = scg_type_join(a->parts[i].type, b->parts[i].type);
        if (part == NULL) {
            scg_type_unref(joined);
            return NULL;
        }
        joined->parts[joined->count++] = (Part){g_strdup(a->parts[i].name), part};
    }
    return joined;
}

static void write_type(const ScgType *type, GString *out)
{
    g_string_append(out, type->word);
    if (is_basic(type))
        return;
    bool record = type->kind == SCG_KIND_RECORD;
    g_string_append_c(out, record ? '{' : '<');
    for (size_t i = 0; i < type->count; i++) {
        if (i > 0)
            g_string_append(out, ", ");
        if (record)
            g_string_append_printf(out, "%s: ", type->parts[i].name);
        write_type(type->parts[i].type, out);
    }
    g_string_append_c(out, record ? '}' : '>');
}

char *scg_type_text(const ScgType *type)
{
    GString *out = g_string_new(NULL);
    write_type(type, out);
    return g_string_free(out, FALSE);
}
