/* layout.h - how values lie in memory. For this folder only.
 *
 * A Boolean, or an integer of 63 bits, is the pointer itself and costs no allocation:
 *
 *     nnnn...nnn1   the integer n
 *     0000...0b10   the Boolean b
 *     pppp...pp00   the address of a struct ScgValue
 *
 * Each integer has one form: in the pointer if it fits, else `integer` if it fits, else `big`. */
#pragma once
#include <gmp.h>
#include <stdint.h>

#include "base/error.h"
#include "base/hash.h"
#include "value/value.h"

typedef struct ScgGraph ScgGraph;
typedef struct ScgFormula ScgFormula;

struct ScgValue {
    size_t references;
    guint8 kind;
    bool is_big;
    bool is_brief; /* its text is known to stand inline */
    size_t weight;
    size_t count;
    guint64 hash;        /* 0 until asked for */
    ScgHash *large_hash; /* NULL until asked for */
    const ScgType *type; /* the last that a cast found it to have, or NULL */
    union {
        gint64 integer;
        mpz_ptr big;
        double real;
        char *text;
        char **names; /* of a record's fields */
        ScgGraph *graph;
        ScgFormula *formula;
    };
    ScgValue *members[];
};

#define SCG_ORDER(a, b) (((a) > (b)) - ((a) < (b)))

static inline bool scg_is_immediate(const ScgValue *value)
{
    return ((uintptr_t)value & 3) != 0;
}

static inline bool scg_is_small(const ScgValue *value)
{
    return ((uintptr_t)value & 1) != 0;
}

/* A zeroed value with `extra` bytes after it. */
ScgValue *scg_value_allocate(ScgKind kind, size_t extra);

/* What value.c and order.c ask of the kinds that live in other files. */
int scg_number_compare(const ScgValue *a, const ScgValue *b);
double scg_number_big_as_real(mpz_srcptr number);
void scg_graph_free(ScgGraph *graph);
void scg_formula_free(ScgFormula *formula);

/* Reads a plain record as a value of `kind`. On failure `path` gets the place of the fault. */
ScgValue *scg_cast_graph(const ScgValue *record, ScgKind kind, GString **path, GError **error);
ScgValue *scg_cast_formula(const ScgValue *record, ScgKind kind, GString **path, GError **error);
/* Sets `error` to say that `value` is not what was `expected`, and returns NULL. */
ScgValue *scg_cast_mismatch(const ScgValue *value, const char *expected, GError **error);
bool scg_cast_unknown_field(const char *name, const char *expected, GError **error);
/* Puts a step in front of `path`, which starts as NULL. */
void scg_cast_blame(GString **path, const char *format, ...) G_GNUC_PRINTF(2, 3);
bool scg_cast_int(const ScgValue *value, gint64 *number, GError **error);
/* A list or set; or an empty record, which Lua cannot tell from an empty list. */
bool scg_cast_is_sequence(const ScgValue *value);

/* Appends `text` in quotes, with JSON's escapes. */
void scg_write_quoted(const char *text, GString *out);
