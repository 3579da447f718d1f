/* type.h - static types: the shape of a value, without bounds or sizes. Immutable and counted. */
#pragma once
#include <glib.h>
#include <stdbool.h>

typedef enum {
    SCG_KIND_BOOL,
    SCG_KIND_INT,
    SCG_KIND_REAL,
    SCG_KIND_STRING,
    SCG_KIND_LIST,
    SCG_KIND_SET,
    SCG_KIND_RECORD,
    SCG_KIND_DIGRAPH,
    SCG_KIND_GRAPH,
    SCG_KIND_CNF,
    SCG_KIND_QBF,
    SCG_KIND_ALGO,
    /* Only types have these. */
    SCG_KIND_DAG,     /* its values are digraphs with no cycle */
    SCG_KIND_NOTHING, /* the members of `[]` and `{}`; it fits every type */
} ScgKind;

typedef struct ScgType ScgType;

/* A type without parts: not a list, set, record or algo. It is static; counting it is harmless. */
const ScgType *scg_type_basic(ScgKind kind);
/* These return a new reference, and take references of their own to their arguments. */
const ScgType *scg_type_list(const ScgType *member);
const ScgType *scg_type_set(const ScgType *member);
const ScgType *scg_type_algo(const ScgType *input, const ScgType *output);
/* `names` are distinct. Fields are kept sorted by name. */
const ScgType *scg_type_record(const char *const *names, const ScgType *const *types, size_t count);

const ScgType *scg_type_ref(const ScgType *type);
void scg_type_unref(const ScgType *type);
/* For g_autoptr(ScgTypeRef). */
typedef const ScgType ScgTypeRef;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScgTypeRef, scg_type_unref)

ScgKind scg_type_kind(const ScgType *type);
/* Parts: a list's or set's member type; an algo's input and output; a record's fields. */
size_t scg_type_part_count(const ScgType *type);
const ScgType *scg_type_part(const ScgType *type, size_t index);
const char *scg_type_field_name(const ScgType *record, size_t index);
/* NULL if there is no such field. */
const ScgType *scg_type_field(const ScgType *record, const char *name);

bool scg_type_equal(const ScgType *a, const ScgType *b);
/* Whether every value of `from` casts to `to`: int to real, dag to digraph, and so in members. */
bool scg_type_fits(const ScgType *from, const ScgType *to);
/* The least type that both fit (a new reference), or NULL. */
const ScgType *scg_type_join(const ScgType *a, const ScgType *b);
/* As the language writes it: "set<int>". Free it with g_free. */
char *scg_type_text(const ScgType *type);
