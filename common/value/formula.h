/* formula.h - propositional formulas: cnf and qbf values. Variables count from 1. */
#pragma once
#include "value/value.h"

/* A qbf lists every variable in its prefix, though the count costs nothing to write. */
#define SCG_FORMULA_MAX_VARIABLES 5000000

typedef struct {
    gint32 variable;
    bool universal;
} ScgQuantified;

/* `literals` holds the clauses as DIMACS does, each ended by 0. A clause's literals are sorted (by
 * variable, the negative first) and made distinct, and the clauses are sorted. A repeated clause
 * stays: it counts twice. */
ScgValue *scg_value_cnf(size_t variables, const gint32 *literals, size_t count, GError **error);
/* A variable that is not in `prefix` is existential and outermost. */
ScgValue *scg_value_qbf(const ScgValue *cnf, const ScgQuantified *prefix, size_t count,
                        GError **error);

/* These take a cnf or a qbf. */
size_t scg_formula_variable_count(const ScgValue *formula);
size_t scg_formula_clause_count(const ScgValue *formula);
const gint32 *scg_formula_clause(const ScgValue *formula, size_t index, size_t *length);
/* All the clauses, each ended by 0. */
const gint32 *scg_formula_literals(const ScgValue *formula, size_t *count);
/* Every variable once, outermost first; a block of one quantifier is in increasing order. */
const ScgQuantified *scg_formula_prefix(const ScgValue *qbf);
