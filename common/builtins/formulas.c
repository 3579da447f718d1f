/* Built-ins on propositional formulas. */
#include <stdlib.h>
#include <string.h>

#include "builtins/family.h"
#include "value/formula.h"

/* What a variable or a literal is under an assignment. Negation is a change of sign. */
enum { IS_FALSE = -1, IS_OPEN = 0, IS_TRUE = 1 };

static gint64 variable_count(const ScgValue *formula)
{
    return (gint64)scg_formula_variable_count(formula);
}

/* The truth of each variable. `given` holds literals, and the other variables are `otherwise`. Free
 * it with g_free. */
static gint8 *assign(const ScgValue *formula, const ScgValue *given, int otherwise,
                     ScgBudget *budget, GError **error)
{
    gint64 variables = variable_count(formula);
    if (!scg_afford(budget, variables + scg_value_count(given), variables, error))
        return NULL;
    g_autofree gint8 *truth = memset(g_malloc(variables + 1), otherwise, variables + 1);
    for (size_t i = 0; i < scg_value_count(given); i++) {
        gint64 literal = scg_int_at(given, i);
        bool negated = otherwise == IS_OPEN && literal < 0;
        if (!scg_check_range(scg_value_at(given, i), negated ? -variables : 1,
                             negated ? -1 : variables, negated ? "literal" : "variable", error))
            return NULL;
        if (truth[labs(literal)] != otherwise)
            return scg_fail_null(error, SCG_ERROR_INVALID, "the assignment has both %ld and %ld",
                                 -literal, literal);
        truth[labs(literal)] = negated ? IS_FALSE : IS_TRUE;
    }
    return g_steal_pointer(&truth);
}

/* What an assignment leaves of a formula. */
typedef struct {
    size_t unsatisfied; /* clauses with no true literal */
    size_t falsified;   /* those of them with no open literal either */
    /* If not NULL, gathers the open literals of those clauses that have at most `most_open`. */
    GPtrArray *literals;
    size_t most_open;
    bool stop_when_false;
} Remainder;

static int truth_of(gint32 literal, const gint8 *truth)
{
    return literal > 0 ? truth[literal] : -truth[-literal];
}

static void examine_clause(const gint32 *clause, const gint8 *truth, Remainder *remainder)
{
    size_t open = 0;
    for (const gint32 *literal = clause; *literal != 0; literal++) {
        if (truth_of(*literal, truth) == IS_TRUE)
            return;
        open += truth_of(*literal, truth) == IS_OPEN;
    }
    remainder->unsatisfied++;
    remainder->falsified += open == 0;
    for (; remainder->literals != NULL && open <= remainder->most_open && *clause != 0; clause++)
        if (truth_of(*clause, truth) == IS_OPEN)
            g_ptr_array_add(remainder->literals, scg_value_int(*clause));
}

static bool examine(ScgValue *const *arguments, int otherwise, Remainder *remainder,
                    ScgBudget *budget, GError **error)
{
    g_autofree gint8 *truth = assign(arguments[0], arguments[1], otherwise, budget, error);
    if (truth == NULL)
        return false;
    size_t count = scg_formula_clause_count(arguments[0]), work = 0;
    for (size_t i = 0, length; i < count; i++) {
        examine_clause(scg_formula_clause(arguments[0], i, &length), truth, remainder);
        work += length + 1;
        if (remainder->stop_when_false && remainder->falsified > 0)
            break;
    }
    return scg_budget_spend(budget, work, error);
}

SCG_BUILTIN(call_satisfies)
{
    Remainder left = {.stop_when_false = true};
    return examine(arguments, IS_FALSE, &left, budget, error) ? scg_value_bool(left.falsified == 0)
                                                              : NULL;
}

SCG_BUILTIN(call_satisfied_count)
{
    Remainder left = {0};
    if (!examine(arguments, IS_FALSE, &left, budget, error))
        return NULL;
    return scg_value_size(scg_formula_clause_count(arguments[0]) - left.falsified);
}

SCG_BUILTIN(call_falsified_count)
{
    Remainder left = {0};
    return examine(arguments, IS_OPEN, &left, budget, error) ? scg_value_size(left.falsified)
                                                             : NULL;
}

SCG_BUILTIN(call_open_count)
{
    Remainder left = {0};
    return examine(arguments, IS_OPEN, &left, budget, error) ? scg_value_size(left.unsatisfied)
                                                             : NULL;
}

static GPtrArray *open_literals(ScgValue *const *arguments, size_t most_open, ScgBudget *budget,
                                GError **error)
{
    g_autoptr(GPtrArray) literals = scg_members_new(0);
    Remainder left = {.literals = literals, .most_open = most_open};
    return examine(arguments, IS_OPEN, &left, budget, error) ? g_steal_pointer(&literals) : NULL;
}

SCG_BUILTIN(call_unit_literals)
{
    GPtrArray *literals = open_literals(arguments, 1, budget, error);
    return literals != NULL ? scg_members_to_set(literals) : NULL;
}

SCG_BUILTIN(call_open_literals)
{
    GPtrArray *literals = open_literals(arguments, G_MAXSIZE, budget, error);
    return literals != NULL ? scg_members_to_set(literals) : NULL;
}

SCG_BUILTIN(call_open_variables)
{
    GPtrArray *members = open_literals(arguments, G_MAXSIZE, budget, error);
    if (members == NULL)
        return NULL;
    for (guint i = 0; i < members->len; i++) {
        g_autoptr(ScgValue) literal = members->pdata[i];
        members->pdata[i] = scg_value_int(labs(scg_value_as_int(literal)));
    }
    return scg_members_to_set(members);
}

SCG_BUILTIN(call_variable_count)
{
    return scg_value_int(variable_count(arguments[0]));
}

SCG_BUILTIN(call_clause_count)
{
    return scg_value_size(scg_formula_clause_count(arguments[0]));
}

/* The variables, in the order of `prefix` if there is one. */
static GPtrArray *list_variables(const ScgValue *formula, const ScgQuantified *prefix,
                                 ScgBudget *budget, GError **error)
{
    gint64 count = variable_count(formula);
    if (!scg_afford(budget, count, count * sizeof(void *), error))
        return NULL;
    GPtrArray *members = scg_members_new(count);
    for (gint64 i = 0; i < count; i++)
        g_ptr_array_add(members, scg_value_int(prefix != NULL ? prefix[i].variable : i + 1));
    return members;
}

SCG_BUILTIN(call_variables)
{
    GPtrArray *members = list_variables(arguments[0], NULL, budget, error);
    return members != NULL ? scg_members_to_set(members) : NULL;
}

SCG_BUILTIN(call_prefix)
{
    GPtrArray *members =
        list_variables(arguments[0], scg_formula_prefix(arguments[0]), budget, error);
    return members != NULL ? scg_members_to_list(members) : NULL;
}

SCG_BUILTIN(call_is_universal)
{
    if (!scg_check_range(arguments[1], 1, variable_count(arguments[0]), "variable", error) ||
        !scg_budget_spend(budget, variable_count(arguments[0]), error))
        return NULL;
    const ScgQuantified *quantified = scg_formula_prefix(arguments[0]);
    while (quantified->variable != scg_value_as_int(arguments[1]))
        quantified++;
    return scg_value_bool(quantified->universal);
}

static ScgValue *clause_at(const ScgValue *formula, size_t index, ScgBudget *budget, GError **error)
{
    size_t length;
    const gint32 *literals = scg_formula_clause(formula, index, &length);
    if (!scg_afford(budget, length + 1, length * sizeof(void *), error))
        return NULL;
    GPtrArray *members = scg_members_new(length);
    for (size_t i = 0; i < length; i++)
        g_ptr_array_add(members, scg_value_int(literals[i]));
    return scg_members_to_list(members);
}

SCG_BUILTIN(call_clause)
{
    gint64 last = (gint64)scg_formula_clause_count(arguments[0]) - 1;
    if (!scg_check_range(arguments[1], 0, last, "clause", error))
        return NULL;
    return clause_at(arguments[0], scg_value_as_int(arguments[1]), budget, error);
}

SCG_BUILTIN(call_clauses)
{
    size_t count = scg_formula_clause_count(arguments[0]), literals;
    scg_formula_literals(arguments[0], &literals);
    if (!scg_budget_allows(budget, count * SCG_PAIR_BYTES + literals * sizeof(void *), error))
        return NULL;
    g_autoptr(GPtrArray) members = scg_members_new(count);
    for (size_t i = 0; i < count; i++) {
        ScgValue *clause = clause_at(arguments[0], i, budget, error);
        if (clause == NULL)
            return NULL;
        g_ptr_array_add(members, clause);
    }
    return scg_members_to_list(g_steal_pointer(&members));
}

SCG_BUILTIN(call_matrix)
{
    size_t count;
    const gint32 *literals = scg_formula_literals(arguments[0], &count);
    if (!scg_afford(budget, count, scg_value_weight(arguments[0]), error))
        return NULL;
    return scg_value_cnf(variable_count(arguments[0]), literals, count, error);
}

static void append_simplified(const gint32 *clause, const gint8 *truth, GArray *literals)
{
    guint start = literals->len;
    for (; *clause != 0; clause++) {
        if (truth_of(*clause, truth) == IS_TRUE) {
            g_array_set_size(literals, start);
            return;
        }
        if (truth_of(*clause, truth) == IS_OPEN)
            g_array_append_vals(literals, clause, 1);
    }
    g_array_append_vals(literals, clause, 1);
}

SCG_BUILTIN(call_simplify)
{
    const ScgValue *formula = arguments[0];
    g_autofree gint8 *truth = assign(formula, arguments[1], IS_OPEN, budget, error);
    if (truth == NULL ||
        !scg_afford(budget, scg_steps_over(formula), scg_value_weight(formula), error))
        return NULL;
    g_autoptr(GArray) literals = g_array_new(FALSE, FALSE, sizeof(gint32));
    for (size_t i = 0, length; i < scg_formula_clause_count(formula); i++)
        append_simplified(scg_formula_clause(formula, i, &length), truth, literals);
    size_t variables = scg_formula_variable_count(formula);
    g_autoptr(ScgValue) cnf =
        scg_value_cnf(variables, (gint32 *)literals->data, literals->len, error);
    if (cnf == NULL || scg_value_kind(formula) == SCG_KIND_CNF)
        return g_steal_pointer(&cnf);
    return scg_value_qbf(cnf, scg_formula_prefix(formula), variables, error);
}

SCG_BUILTIN(call_outermost_variable)
{
    size_t count, variables = scg_formula_variable_count(arguments[0]);
    const gint32 *literals = scg_formula_literals(arguments[0], &count);
    if (!scg_afford(budget, count + variables, variables, error))
        return NULL;
    g_autofree bool *used = g_new0(bool, variables + 1);
    for (size_t i = 0; i < count; i++)
        used[abs(literals[i])] = true;
    const ScgQuantified *prefix = scg_formula_prefix(arguments[0]);
    for (size_t i = 0; i < variables; i++)
        if (used[prefix[i].variable])
            return scg_value_int(prefix[i].variable);
    return scg_value_int(0);
}

SCG_BUILTIN(call_has_empty_clause)
{
    /* Clauses are sorted, so an empty one comes first. */
    size_t count;
    const gint32 *literals = scg_formula_literals(arguments[0], &count);
    return scg_value_bool(count > 0 && literals[0] == 0);
}

SCG_BUILTIN(call_make_cnf)
{
    if (!scg_afford(budget, scg_steps_over(arguments[1]), scg_value_weight(arguments[1]), error))
        return NULL;
    return scg_cast_pair((const char *[]){"variables", "clauses"}, arguments, SCG_KIND_CNF, error);
}

#define MADE "n variables, with each clause as a list of literals"

static const ScgBuiltin ENTRIES[] = {
    {"variables", "(f in F) in set<int>", "the variables, from 1", call_variables},
    {"variable_count", "(f in F) in int", "the number of variables", call_variable_count},
    {"clauses", "(f in F) in list<list<int>>", "each clause's literals", call_clauses},
    {"clause", "(f in F, i in int) in list<int>", "clauses(f)[i]", call_clause},
    {"clause_count", "(f in F) in int", "the number of clauses", call_clause_count},
    {"satisfies", "(f in F, s in set<int>) in bool",
     "whether every clause holds when just the variables in s are true", call_satisfies},
    {"satisfied_count", "(f in F, s in set<int>) in int",
     "how many clauses hold when just the variables in s are true", call_satisfied_count},
    {"falsified_count", "(f in F, literals in set<int>) in int",
     "how many clauses have only false literals; above 0, f is already false",
     call_falsified_count},
    {"open_count", "(f in F, literals in set<int>) in int",
     "how many clauses have no true literal; at 0, f is already true", call_open_count},
    {"open_literals", "(f in F, literals in set<int>) in set<int>",
     "the unassigned literals of clauses with no true literal", call_open_literals},
    {"open_variables", "(f in F, literals in set<int>) in set<int>",
     "the variables of open_literals: those that still matter", call_open_variables},
    {"unit_literals", "(f in F, literals in set<int>) in set<int>",
     "each open literal that is the last of its clause", call_unit_literals},
    {"simplify", "(f in F, literals in set<int>) in F",
     "f without the clauses that hold and the literals that are false", call_simplify},
    {"has_empty_clause", "(f in F) in bool", "whether some clause has no literal",
     call_has_empty_clause},
    {"outermost_variable", "(f in qbf) in int",
     "the first variable of prefix(f) that is in a clause, or 0", call_outermost_variable},
    {"prefix", "(f in qbf) in list<int>", "the variables, outermost first", call_prefix},
    {"is_universal", "(f in qbf, v in int) in bool", "whether forall binds v", call_is_universal},
    {"matrix", "(f in qbf) in cnf", "f without its quantifiers", call_matrix},
    {"make_cnf", "(n in int, clauses in list<list<int>>) in cnf", MADE, call_make_cnf},
    {"make_cnf", "(n in int, clauses in set<list<int>>) in cnf", MADE, call_make_cnf},
};

const ScgBuiltinFamily scg_formula_builtins = {ENTRIES, G_N_ELEMENTS(ENTRIES)};
