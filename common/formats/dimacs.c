/* DIMACS CNF and QDIMACS. */
#include <stdlib.h>

#include "formats/readers.h"
#include "value/formula.h"

typedef struct {
    ScgKind kind;
    bool has_header;
    gint64 promised_variables;
    gint64 variables;
    gint64 promised_clauses;
    gint64 clauses;
    size_t empty_clause_line; /* of the last one, or 0 */
    size_t open_clause_line;  /* of a clause that has no 0 yet, or 0 */
    GArray *literals;
    GArray *prefix;
} Dimacs;

static bool refuse_weighted(const ScgRows *rows, GError **error)
{
    return scg_fail(error, SCG_ERROR_INVALID,
                    "line %zu: weighted CNF is not read; give each clause with no weight, under "
                    "\"p cnf VARIABLES CLAUSES\"",
                    rows->line);
}

static bool read_header(Dimacs *dimacs, const ScgRows *rows, GError **error)
{
    if (scg_text_is_heading(scg_rows_field(rows, 1), "wcnf"))
        return refuse_weighted(rows, error);
    if (dimacs->has_header || !scg_text_is_heading(scg_rows_field(rows, 1), "cnf"))
        return scg_fail(error, SCG_ERROR_INVALID,
                        "line %zu: a formula has one header, \"p cnf VARIABLES CLAUSES\"",
                        rows->line);
    dimacs->has_header = true;
    return scg_rows_int(rows, 2, 0, SCG_FORMULA_MAX_VARIABLES, "a count of variables",
                        &dimacs->promised_variables, error) &&
           scg_rows_int(rows, 3, 0, G_MAXINT64, "a count of clauses", &dimacs->promised_clauses,
                        error);
}

static bool read_quantifier(Dimacs *dimacs, const ScgRows *rows, GError **error)
{
    if (dimacs->kind != SCG_KIND_QBF)
        return scg_fail(error, SCG_ERROR_INVALID,
                        "line %zu: a cnf has no quantifiers; this file is a qbf", rows->line);
    if (dimacs->literals->len > 0)
        return scg_fail(error, SCG_ERROR_INVALID, "line %zu: a quantifier comes after a clause",
                        rows->line);
    size_t end = rows->count - g_str_equal(rows->fields[rows->count - 1], "0");
    for (size_t i = 1; i < end; i++) {
        gint64 variable;
        if (!scg_rows_int(rows, i, 1, SCG_FORMULA_MAX_VARIABLES, "a variable", &variable, error))
            return false;
        ScgQuantified quantified = {(gint32)variable, scg_text_starts(rows->fields[0], "a")};
        g_array_append_val(dimacs->prefix, quantified);
        dimacs->variables = MAX(dimacs->variables, variable);
    }
    return true;
}

static void add_literal(Dimacs *dimacs, gint32 literal, size_t line)
{
    g_array_append_val(dimacs->literals, literal);
    dimacs->variables = MAX(dimacs->variables, abs(literal));
    dimacs->clauses += literal == 0;
    if (literal == 0 && dimacs->open_clause_line == 0)
        dimacs->empty_clause_line = line;
    dimacs->open_clause_line = literal == 0 ? 0 : line;
}

static bool read_row(Dimacs *dimacs, const ScgRows *rows, GError **error)
{
    const char *word = rows->fields[0];
    gint64 literal;
    if (g_ascii_strcasecmp(word, "p") == 0)
        return read_header(dimacs, rows, error);
    if (g_str_equal(word, "h"))
        return refuse_weighted(rows, error);
    bool quantifier = g_ascii_strcasecmp(word, "a") == 0 || g_ascii_strcasecmp(word, "e") == 0;
    if (!dimacs->has_header) {
        /* Other text up here is a title. */
        return !scg_text_to_int(scg_rows_field(rows, quantifier), &literal) ||
               scg_text_refuse(rows->line, word,
                               "comes before the header, \"p cnf VARIABLES CLAUSES\"", error);
    }
    if (quantifier)
        return read_quantifier(dimacs, rows, error);
    for (size_t i = 0; i < rows->count; i++) {
        if (!scg_rows_int(rows, i, -SCG_FORMULA_MAX_VARIABLES, SCG_FORMULA_MAX_VARIABLES,
                          "a literal", &literal, error))
            return false;
        add_literal(dimacs, (gint32)literal, rows->line);
    }
    return true;
}

static bool read_rows(Dimacs *dimacs, const ScgInput *input, GError **error)
{
    g_autoptr(ScgRows) rows =
        scg_rows_new(input->text, ' ', (const char *const[]){"c", "C", "#", NULL});
    /* SATLIB's files end in "%" and a "0" that is no clause. */
    for (bool ended = false; scg_rows_next(rows);) {
        const char *word = rows->fields[0];
        if (ended && !(rows->count == 1 && g_str_equal(word, "0")))
            return scg_text_refuse(rows->line, word, "comes after the \"%\" that ends the formula",
                                   error);
        ended |= dimacs->has_header && rows->count == 1 && g_str_equal(word, "%");
        if (!ended && word[0] != '%' && !read_row(dimacs, rows, error))
            return false;
    }
    if (!scg_rows_finish(rows, error))
        return false;
    if (!dimacs->has_header)
        return scg_fail(error, SCG_ERROR_INVALID,
                        "the file has no header, \"p cnf VARIABLES CLAUSES\"");
    if (dimacs->open_clause_line == 0)
        return true;
    /* The last 0 may be left out, if a line end shows that the clause is whole. */
    if (input->counts != SCG_NO &&
        (dimacs->clauses + 1 != dimacs->promised_clauses || !g_str_has_suffix(input->text, "\n"))) {
        scg_fail(error, SCG_ERROR_INVALID,
                 "line %zu: the last clause does not end in 0; the file may be cut short",
                 dimacs->open_clause_line);
        return scg_input_offer(input, "ignore-counts", error);
    }
    add_literal(dimacs, 0, 0);
    return true;
}

static bool check_counts(const Dimacs *dimacs, ScgInput *input, GError **error)
{
    gint64 promised = dimacs->promised_clauses;
    if (dimacs->clauses > promised && dimacs->empty_clause_line > 0 && input->counts != SCG_NO)
        return scg_fail(
            error, SCG_ERROR_INVALID,
            "line %zu: a 0 by itself is an empty clause, which is false, and surplus to "
            "the %ld that the header declares; remove it, or count it",
            dimacs->empty_clause_line, promised);
    if (dimacs->clauses != promised)
        g_string_append_printf(input->notes, " (the header says %ld)", promised);
    /* Published QDIMACS files have two slips that lose nothing: too few variables, and the count
     * of literals for both counts. A file that was cut after some line would have its line end. */
    bool quantified = dimacs->prefix->len > 0;
    bool counts_literals = quantified && promised == dimacs->promised_variables &&
                           promised == dimacs->literals->len - dimacs->clauses &&
                           g_str_has_suffix(input->text, " 0");
    return (counts_literals ||
            scg_input_check_count(input, promised, dimacs->clauses, "clauses", error)) &&
           (quantified || scg_input_check_count(input, dimacs->promised_variables,
                                                dimacs->variables, "variables", error));
}

ScgValue *scg_read_dimacs(ScgInput *input, ScgKind kind, GError **error)
{
    g_autoptr(GArray) literals = g_array_new(FALSE, FALSE, sizeof(gint32));
    g_autoptr(GArray) prefix = g_array_new(FALSE, FALSE, sizeof(ScgQuantified));
    Dimacs dimacs = {.kind = kind, .literals = literals, .prefix = prefix};
    if (!read_rows(&dimacs, input, error))
        return NULL;
    dimacs.variables = MAX(dimacs.variables, dimacs.promised_variables);
    if (!check_counts(&dimacs, input, error) ||
        (kind == SCG_KIND_QBF &&
         !scg_input_check_declared(input, dimacs.variables, "variables", error)))
        return NULL;
    g_autoptr(ScgValue) cnf =
        scg_value_cnf((size_t)dimacs.variables, (gint32 *)literals->data, literals->len, error);
    if (cnf == NULL || kind == SCG_KIND_CNF)
        return g_steal_pointer(&cnf);
    return scg_value_qbf(cnf, (ScgQuantified *)prefix->data, prefix->len, error);
}
