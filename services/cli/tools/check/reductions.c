/* A reduction, tried on small claims: both sides are solved, and must fit the relation. */
#include "base/error.h"
#include "cli/output/output.h"
#include "cli/tools/check/check.h"
#include "game/counterexample.h"
#include "game/sample.h"

#include <string.h>

enum { CASES = 400, CASE_BUDGET = 5000, PUSH_TRIALS_US = 400000, SHRINKING_US = 200000 };

typedef struct {
    ScgReductionTest test;
    guint decided;
    guint true_sources;
    ScgCase smallest; /* of those that fail */
    char *fault;      /* the shortest account of a case that has no image */
} Trial;

/* Takes `fault`. */
static void keep_shortest(Trial *trial, char *fault)
{
    bool shorter = trial->fault == NULL || strlen(fault) < strlen(trial->fault);
    g_free(shorter ? trial->fault : fault);
    if (shorter)
        trial->fault = fault;
}

static void try_case(Trial *trial, ScgValue *params)
{
    g_autoptr(GError) error = NULL;
    ScgCase tried = scg_case_try(&trial->test, params, &error);
    if (error != NULL && error->code != SCG_ERROR_NOT_FOUND) {
        g_autofree char *claim =
            scg_check_describe(scg_reduction_source(trial->test.reduction), params);
        keep_shortest(trial, g_strdup_printf("%s has no image: %s", claim, error->message));
    }
    trial->decided += tried.status == SCG_CASE_FITS;
    trial->true_sources += tried.status == SCG_CASE_FITS && tried.truth[0];
    scg_case_keep_smaller(&trial->smallest, &tried);
}

static void tell_smallest(Trial *trial)
{
    g_auto(ScgCase) smallest = trial->smallest;
    if (smallest.status != SCG_CASE_FAILS)
        return;
    scg_case_shrink(&trial->test, &smallest);
    const ScgFamily *reduction = trial->test.reduction;
    g_autofree char *claim =
        scg_check_describe(scg_reduction_source(reduction), smallest.params[0]);
    g_autofree char *image =
        scg_check_describe(scg_reduction_target(reduction), smallest.params[1]);
    keep_shortest(trial,
                  g_strdup_printf("%s is true, but %s is false", smallest.truth[0] ? claim : image,
                                  smallest.truth[0] ? image : claim));
}

void scg_check_reduction(ScgCheck *check, const ScgFamily *reduction, gint64 deadline)
{
    Trial trial = {
        .test = {reduction, check->open->host, {CASE_BUDGET, scg_search_is_before, &deadline}}};
    ScgRandom random = {check->seed};
    for (guint i = 0; i < CASES && g_get_monotonic_time() < deadline; i++) {
        g_autoptr(ScgValue) params = scg_sample_params(scg_reduction_source(reduction), NULL,
                                                       &random, check->open->host, NULL);
        if (params != NULL)
            try_case(&trial, params);
    }
    deadline += SHRINKING_US;
    tell_smallest(&trial);
    const ScgSource *source = scg_lab_source(check->open->lab);
    const char *name = scg_family_name(reduction);
    g_autofree char *fault = trial.fault;
    if (fault != NULL)
        scg_check_report(check->problems, source, scg_check_place_of(reduction),
                         "%s has a counterexample: %s", name, fault);
    else if (trial.decided == 0)
        scg_check_report(check->warnings, source, scg_check_place_of(reduction),
                         "%s is untried: search decided no small case of it", name);
    else
        g_ptr_array_add(check->notes,
                        g_strdup_printf("%s holds on %u small cases, %u of them with a true source",
                                        name, trial.decided, trial.true_sources));
}

void scg_warn_of_reductions(ScgOpenLab *open, const char *argument)
{
    g_autoptr(json_t) families = scg_lab_families_json(open->lab);
    g_autoptr(GPtrArray) problems = scg_problems_new();
    g_autoptr(GPtrArray) untried = scg_problems_new();
    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
    ScgCheck check = {open, families, problems, untried, notes, .seed = 1};
    size_t count = scg_lab_family_count(open->lab);
    for (size_t i = 0; i < count; i++) {
        const ScgFamily *family = scg_lab_family_at(open->lab, i);
        if (scg_reduction_source(family) != NULL)
            scg_check_reduction(&check, family,
                                g_get_monotonic_time() + PUSH_TRIALS_US / (gint64)count);
    }
    g_autofree char *text = scg_lab_problems_text(argument, problems);
    if (problems->len > 0)
        scg_note("Warning: %s", text);
}
