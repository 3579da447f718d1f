#include "game/counterexample.h"

#include "lang/program.h"
#include "value/json.h"
#include "value/shrink.h"

#include <string.h>

enum { SOURCE, IMAGE };
enum { RETUNED_INTS = 12 };

void scg_case_clear(ScgCase *tried)
{
    scg_value_unref(tried->params[SOURCE]);
    scg_value_unref(tried->params[IMAGE]);
    *tried = (ScgCase){0};
}

static void solve(const ScgReductionTest *test, const ScgFamily *family, ScgCase *tried, int side)
{
    g_autoptr(ScgSearch) search = scg_search_new(&test->limits);
    g_autoptr(ScgGame) start = scg_game_new(family, tried->params[side], test->host);
    g_auto(ScgSearchResult) verdict = scg_search_solve(search, start);
    tried->decided[side] = verdict.status == SCG_SEARCH_DECIDED;
    tried->truth[side] = verdict.winner == SCG_VERIFIER;
}

/* Only a true premise with a false conclusion breaks `implies`. */
static bool fits(const ScgFamily *reduction, const bool truth[2])
{
    return truth[SOURCE] == truth[IMAGE] ||
           (reduction->body->kind != NODE_IFF && truth[SOURCE] != reduction->source_is_left);
}

ScgCase scg_case_try(const ScgReductionTest *test, ScgValue *given, GError **error)
{
    const ScgFamily *source = scg_reduction_source(test->reduction);
    ScgCase tried = {.params[SOURCE] = scg_family_bind(source, given, true, test->host, error)};
    if (tried.params[SOURCE] != NULL)
        tried.params[IMAGE] =
            scg_reduction_image(test->reduction, tried.params[SOURCE], test->host, error);
    if (tried.params[IMAGE] == NULL)
        return tried;
    solve(test, source, &tried, SOURCE);
    solve(test, scg_reduction_target(test->reduction), &tried, IMAGE);
    if (!tried.decided[SOURCE] || !tried.decided[IMAGE])
        tried.status = SCG_CASE_UNDECIDED;
    else
        tried.status = fits(test->reduction, tried.truth) ? SCG_CASE_FITS : SCG_CASE_FAILS;
    return tried;
}

static void replace(ScgCase *old, ScgCase *taken)
{
    scg_case_clear(old);
    *old = *taken;
    *taken = (ScgCase){0};
}

/* The search for one smaller case. Each function that takes it returns true when it is over. */
typedef struct {
    const ScgReductionTest *test;
    const ScgCase *from;
    size_t param; /* the one that is being shrunk */
    ScgCase found;
} Step;

static bool consider(Step *step, ScgValue *given, ScgCaseStatus also_taken)
{
    const ScgSearchLimits *limits = &step->test->limits;
    if (limits->progress != NULL && !limits->progress(limits->data, 0))
        return true;
    g_auto(ScgCase) tried = scg_case_try(step->test, given, NULL);
    if (tried.status != SCG_CASE_FAILS && tried.status != also_taken)
        return false;
    replace(&step->found, &tried);
    return true;
}

static bool consider_int(Step *step, const ScgValue *params, size_t index, gint64 number)
{
    g_autoptr(ScgValue) value = scg_value_int(number);
    g_autoptr(ScgValue) given = scg_value_with_member(params, index, value);
    return consider(step, given, SCG_CASE_FAILS);
}

static bool is_int(const ScgValue *params, size_t index)
{
    return scg_value_kind(scg_value_at(params, index)) == SCG_KIND_INT;
}

/* An integer often measures another parameter, as a basis's size does its graph, and must follow
 * it. It follows no integer that comes after it, or two could raise each other for ever. */
static bool consider_param(ScgValue *smaller, void *data)
{
    Step *step = data;
    g_autoptr(ScgValue) given =
        scg_value_with_member(step->from->params[SOURCE], step->param, smaller);
    if (consider(step, given, step->from->status))
        return true;
    for (size_t i = is_int(given, step->param) ? step->param + 1 : 0; i < scg_value_count(given);
         i++) {
        if (!is_int(given, i))
            continue;
        gint64 old = scg_value_as_int(scg_value_at(given, i));
        for (gint64 number = 0; number < RETUNED_INTS; number++)
            if (number != old && consider_int(step, given, i, number))
                return true;
        if (old > RETUNED_INTS && consider_int(step, given, i, old - 1))
            return true;
    }
    return false;
}

static bool take_step(const ScgReductionTest *test, ScgCase *tried)
{
    Step step = {.test = test, .from = tried};
    const ScgValue *params = tried->params[SOURCE];
    while (step.param < scg_value_count(params) &&
           !scg_value_shrink(scg_value_at(params, step.param), consider_param, &step))
        step.param++;
    if (step.found.status == SCG_CASE_NO_IMAGE)
        return false;
    replace(tried, &step.found);
    return true;
}

void scg_case_shrink(const ScgReductionTest *test, ScgCase *tried)
{
    bool going = tried->status == SCG_CASE_FAILS || tried->status == SCG_CASE_UNDECIDED;
    while (going)
        going = take_step(test, tried);
}

static bool is_smaller(const ScgCase *a, const ScgCase *b)
{
    g_autofree char *first = scg_value_text(a->params[SOURCE]);
    g_autofree char *second = scg_value_text(b->params[SOURCE]);
    return strlen(first) < strlen(second);
}

void scg_case_keep_smaller(ScgCase *best, ScgCase *other)
{
    if (other->status == SCG_CASE_FAILS &&
        (best->status != SCG_CASE_FAILS || is_smaller(other, best)))
        replace(best, other);
    scg_case_clear(other);
}
