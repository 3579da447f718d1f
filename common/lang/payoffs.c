#include "lang/payoffs.h"

#include "base/error.h"

#include <math.h>

enum { CONSTRAINTS = 13, MAX_PAYOFF = 1000000 };

typedef struct {
    const char *property;
    const char *text;
    bool holds;
} Constraint;

typedef struct {
    Constraint each[CONSTRAINTS];
} Constraints;

static Constraints constraints_of(const ScgBinaryPayoffs *payoffs)
{
    const double *of = payoffs->of;
    double paso = of[SCG_PASO], oaso = of[SCG_OASO], pdsp = of[SCG_PDSP], odsp = of[SCG_ODSP];
    double parp = of[SCG_PARP], oarp = of[SCG_OARP], pdro = of[SCG_PDRO], odro = of[SCG_ODRO];
    return (Constraints){{
        {"fair", "paso >= 0", paso >= 0},
        {"fair", "oaso >= 0", oaso >= 0},
        {"fair", "pdsp >= 0", pdsp >= 0},
        {"fair", "parp >= 0", parp >= 0},
        {"fair", "odro >= 0", odro >= 0},
        {"ob_sound", "odsp < 0", odsp < 0},
        {"ob_sound", "oarp < 0", oarp < 0},
        {"ob_sound", "pdro < 0", pdro < 0},
        {"cb_sound", "pdro < 0 or parp < 0 or pdsp < 0 or paso < 0",
         pdro < 0 || parp < 0 || pdsp < 0 || paso < 0},
        {"ab_sound", "oaso < 0 or oarp < 0", oaso < 0 || oarp < 0},
        {"ab_sound", "odsp < 0 or odro < 0", odsp < 0 || odro < 0},
        {"competitive", "parp - oarp > paso - oaso", parp - oarp > paso - oaso},
        {"competitive", "pdsp - odsp > pdro - odro", pdsp - odsp > pdro - odro},
    }};
}

ScgBinaryPayoffs scg_payoffs_default(void)
{
    return (ScgBinaryPayoffs){{0, 0, 1, -1, 1, -1, -1, 1}};
}

const char *const *scg_payoff_names(void)
{
    static const char *const names[] = {"paso", "oaso", "pdsp", "odsp", "parp",
                                        "oarp", "pdro", "odro", NULL};
    return names;
}

bool scg_payoffs_set(ScgBinaryPayoffs *payoffs, const char *name, const char *text, GError **error)
{
    char *end = NULL;
    double number = g_ascii_strtod(text, &end);
    for (size_t i = 0; i < SCG_PAYOFF_COUNT; i++) {
        if (!g_str_equal(name, scg_payoff_names()[i]))
            continue;
        if (end == text || *end != '\0' || !(fabs(number) <= MAX_PAYOFF))
            return scg_fail(error, SCG_ERROR_INVALID, "%s is \"%s\"; give a number from -%d to %d",
                            name, text, MAX_PAYOFF, MAX_PAYOFF);
        payoffs->of[i] = number;
        return true;
    }
    g_autofree char *names = g_strjoinv(", ", (char **)scg_payoff_names());
    return scg_fail(error, SCG_ERROR_INVALID, "there is no payoff \"%s\"; they are %s", name,
                    names);
}

json_t *scg_payoffs_json(const ScgBinaryPayoffs *payoffs)
{
    json_t *json = json_object();
    for (size_t i = 0; i < SCG_PAYOFF_COUNT; i++) {
        double payoff = payoffs->of[i];
        json_object_set_new(json, scg_payoff_names()[i],
                            payoff == floor(payoff) ? json_integer((json_int_t)payoff)
                                                    : json_real(payoff));
    }
    return json;
}

bool scg_payoffs_are_good(const ScgBinaryPayoffs *payoffs, GError **error)
{
    Constraints constraints = constraints_of(payoffs);
    for (size_t i = 0; i < CONSTRAINTS; i++)
        if (!constraints.each[i].holds)
            return scg_fail(error, SCG_ERROR_INVALID,
                            "the payoffs are not %s, which needs %s; try `scg payoff check`",
                            constraints.each[i].property, constraints.each[i].text);
    return true;
}

json_t *scg_payoffs_check_json(const ScgBinaryPayoffs *payoffs)
{
    Constraints constraints = constraints_of(payoffs);
    json_t *json = json_object();
    json_t *violated = json_array();
    for (size_t i = 0; i < CONSTRAINTS; i++) {
        const Constraint *constraint = &constraints.each[i];
        if (!json_is_false(json_object_get(json, constraint->property)))
            json_object_set_new(json, constraint->property, json_boolean(constraint->holds));
        if (!constraint->holds)
            json_array_append_new(violated, json_string(constraint->text));
    }
    json_object_set_new(json, "violated", violated);
    return json;
}
