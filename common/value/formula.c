#include "value/formula.h"

#include <stdlib.h>
#include <string.h>

#include "value/layout.h"

/* A qbf shares its clauses with the cnf that it was made from. */
struct ScgFormula {
    size_t variable_count;
    size_t clause_count;
    gint32 *literals;
    size_t *start; /* of each clause in `literals`, and then their end */
    ScgValue *owner;
    ScgQuantified *prefix;
};

/* The 0 that ends a clause comes before every literal. */
static int compare_literals(const void *a, const void *b)
{
    gint32 x = *(const gint32 *)a, y = *(const gint32 *)b;
    return abs(x) != abs(y) ? SCG_ORDER(abs(x), abs(y)) : SCG_ORDER(x, y);
}

static int compare_clauses(const void *a, const void *b)
{
    const gint32 *x = *(const gint32 *const *)a, *y = *(const gint32 *const *)b;
    for (; *x == *y && *x != 0; x++)
        y++;
    return compare_literals(x, y);
}

static bool check_literals(size_t variables, const gint32 *literals, size_t count, GError **error)
{
    if (variables > SCG_FORMULA_MAX_VARIABLES)
        return scg_fail(error, SCG_ERROR_LIMIT, "a formula may have %d variables, not %zu",
                        SCG_FORMULA_MAX_VARIABLES, variables);
    if (count > 0 && literals[count - 1] != 0)
        return scg_fail(error, SCG_ERROR_INVALID, "the last clause does not end in 0");
    for (size_t i = 0; i < count; i++)
        if ((size_t)labs(literals[i]) > variables)
            return scg_fail(error, SCG_ERROR_INVALID,
                            "the literal %d is not in a formula of %zu variables", literals[i],
                            variables);
    return true;
}

/* Sorts the clauses, each in place and then among themselves, and returns where they start. */
static GPtrArray *sort_clauses(gint32 *literals, size_t count)
{
    GPtrArray *clauses = g_ptr_array_new();
    for (size_t start = 0, end = 0; end < count; end++) {
        if (literals[end] != 0)
            continue;
        qsort(literals + start, end - start, sizeof(gint32), compare_literals);
        size_t kept = start;
        for (size_t i = start; i <= end; i++)
            if (i == start || literals[i] != literals[kept - 1])
                literals[kept++] = literals[i];
        g_ptr_array_add(clauses, literals + start);
        start = end + 1;
    }
    g_ptr_array_sort(clauses, compare_clauses);
    return clauses;
}

static ScgValue *new_formula(ScgKind kind, ScgFormula formula)
{
    ScgValue *value = scg_value_allocate(kind, sizeof(ScgFormula));
    value->formula = (ScgFormula *)value->members;
    *value->formula = formula;
    value->weight += formula.start[formula.clause_count] * sizeof(gint32) +
                     formula.clause_count * sizeof(size_t) +
                     formula.variable_count * sizeof(ScgQuantified);
    return value;
}

ScgValue *scg_value_cnf(size_t variables, const gint32 *literals, size_t count, GError **error)
{
    if (!check_literals(variables, literals, count, error))
        return NULL;
    g_autofree gint32 *copy = g_memdup2(literals, count * sizeof(gint32));
    g_autoptr(GPtrArray) clauses = sort_clauses(copy, count);

    ScgFormula formula = {.variable_count = variables,
                          .clause_count = clauses->len,
                          .literals = g_new(gint32, count),
                          .start = g_new0(size_t, clauses->len + 1)};
    size_t used = 0;
    for (guint i = 0; i < clauses->len; i++) {
        const gint32 *literal = clauses->pdata[i];
        do
            formula.literals[used++] = *literal;
        while (*literal++ != 0);
        formula.start[i + 1] = used;
    }
    return new_formula(SCG_KIND_CNF, formula);
}

static int compare_quantified(const void *a, const void *b)
{
    return SCG_ORDER(((const ScgQuantified *)a)->variable, ((const ScgQuantified *)b)->variable);
}

/* The order within a block of one quantifier means nothing. */
static void sort_blocks(ScgQuantified *prefix, size_t count)
{
    for (size_t start = 0, end = 1; end <= count; end++) {
        if (end == count || prefix[end].universal != prefix[start].universal) {
            qsort(prefix + start, end - start, sizeof(ScgQuantified), compare_quantified);
            start = end;
        }
    }
}

ScgValue *scg_value_qbf(const ScgValue *cnf, const ScgQuantified *prefix, size_t count,
                        GError **error)
{
    ScgFormula formula = *cnf->formula;
    g_autofree bool *bound = g_new0(bool, formula.variable_count + 1);
    for (size_t i = 0; i < count; i++) {
        gint32 variable = prefix[i].variable;
        if (variable < 1 || (size_t)variable > formula.variable_count)
            return scg_fail_null(error, SCG_ERROR_INVALID,
                                 "the prefix names %d in a formula of %zu variables", variable,
                                 formula.variable_count);
        if (bound[variable])
            return scg_fail_null(error, SCG_ERROR_INVALID, "the variable %d is quantified twice",
                                 variable);
        bound[variable] = true;
    }

    formula.owner = scg_value_ref((ScgValue *)cnf);
    formula.prefix = g_new(ScgQuantified, formula.variable_count);
    size_t used = 0;
    for (size_t variable = 1; variable <= formula.variable_count; variable++)
        if (!bound[variable])
            formula.prefix[used++] = (ScgQuantified){.variable = (gint32)variable};
    for (size_t i = 0; i < count; i++)
        formula.prefix[used++] = prefix[i];
    sort_blocks(formula.prefix, used);
    return new_formula(SCG_KIND_QBF, formula);
}

void scg_formula_free(ScgFormula *formula)
{
    if (formula->owner == NULL) {
        g_free(formula->literals);
        g_free(formula->start);
    }
    scg_value_unref(formula->owner);
    g_free(formula->prefix);
}

size_t scg_formula_variable_count(const ScgValue *formula)
{
    return formula->formula->variable_count;
}

size_t scg_formula_clause_count(const ScgValue *formula)
{
    return formula->formula->clause_count;
}

const gint32 *scg_formula_clause(const ScgValue *formula, size_t index, size_t *length)
{
    const size_t *start = formula->formula->start;
    *length = start[index + 1] - start[index] - 1;
    return formula->formula->literals + start[index];
}

const gint32 *scg_formula_literals(const ScgValue *formula, size_t *count)
{
    *count = formula->formula->start[formula->formula->clause_count];
    return formula->formula->literals;
}

const ScgQuantified *scg_formula_prefix(const ScgValue *qbf)
{
    return qbf->formula->prefix;
}
