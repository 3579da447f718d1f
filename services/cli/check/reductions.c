/* A reduction, tried on small claims: both sides are solved, and must fit the relation. */
#include "base/error.h"
#include "cli/check/check.h"
#include "cli/output.h"
#include "game/sample.h"

#include <string.h>

enum { CASES = 400, CASE_BUDGET = 5000, PUSH_TRIALS_US = 400000 };

typedef struct {
    ScgCheck *check;
    const ScgFamily *reduction;
    bool forward;  /* the source implies the target */
    bool backward; /* the target implies the source */
    gint64 deadline;
    guint decided;
    guint true_sources;
    char *fault; /* the shortest account of a case that fails */
} Trial;

/* Takes `fault`. */
static void keep_shortest(Trial *trial, char *fault)
{
    bool shorter = trial->fault == NULL || strlen(fault) < strlen(trial->fault);
    g_free(shorter ? trial->fault : fault);
    if (shorter)
        trial->fault = fault;
}

static bool decide(const Trial *trial, const ScgFamily *family, ScgValue *params, bool *truth)
{
    g_auto(ScgVerdict) verdict =
        scg_check_solve(trial->check, family, params, CASE_BUDGET, trial->deadline);
    *truth = verdict.winner == SCG_VERIFIER;
    return verdict.status == SCG_SEARCH_DECIDED;
}

static void try_case(Trial *trial, ScgValue *params)
{
    const ScgFamily *source = scg_reduction_source(trial->reduction);
    const ScgFamily *target = scg_reduction_target(trial->reduction);
    g_autoptr(GError) error = NULL;
    g_autoptr(ScgValue) image =
        scg_reduction_image(trial->reduction, params, trial->check->open->host, &error);
    if (image == NULL) {
        g_autofree char *claim = scg_check_describe(source, params);
        if (error->code != SCG_ERROR_NOT_FOUND)
            keep_shortest(trial, g_strdup_printf("%s has no image: %s", claim, error->message));
        return;
    }
    bool source_truth = false;
    bool target_truth = false;
    if (!decide(trial, source, params, &source_truth) ||
        !decide(trial, target, image, &target_truth))
        return;
    trial->decided++;
    trial->true_sources += source_truth;
    if (source_truth == target_truth || !(source_truth ? trial->forward : trial->backward))
        return;
    g_autofree char *claim = scg_check_describe(source, params);
    g_autofree char *other = scg_check_describe(target, image);
    keep_shortest(trial,
                  g_strdup_printf("%s is true, but %s is false", source_truth ? claim : other,
                                  source_truth ? other : claim));
}

void scg_check_reduction(ScgCheck *check, const ScgFamily *reduction, const json_t *relation,
                         gint64 deadline)
{
    bool iff = g_str_equal(scg_json_string(relation, "relation"), "iff");
    bool source_is_left = json_is_true(json_object_get(relation, "source_is_left"));
    Trial trial = {.check = check,
                   .reduction = reduction,
                   .forward = iff || source_is_left,
                   .backward = iff || !source_is_left,
                   .deadline = deadline};
    ScgRandom random = {check->seed};
    for (guint i = 0; i < CASES && g_get_monotonic_time() < deadline; i++) {
        g_autoptr(ScgValue) params = scg_sample_params(scg_reduction_source(reduction), NULL,
                                                       &random, check->open->host, NULL);
        if (params != NULL)
            try_case(&trial, params);
    }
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
    size_t count = json_array_size(families);
    for (size_t i = 0; i < count; i++) {
        const json_t *relation = json_object_get(json_array_get(families, i), "reduction");
        if (relation != NULL)
            scg_check_reduction(&check, scg_lab_family_at(open->lab, i), relation,
                                g_get_monotonic_time() + PUSH_TRIALS_US / (gint64)count);
    }
    g_autofree char *text = scg_lab_problems_text(argument, problems);
    if (problems->len > 0)
        scg_note("Warning: %s", text);
}
