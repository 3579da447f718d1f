/* examples.jsonl: claims whose truth the lab's author knows. */
#include "base/error.h"
#include "cli/output/output.h"
#include "cli/tools/check/check.h"
#include "value/json.h"

#include <string.h>

enum { EXAMPLE_SECONDS = 2, QUIET_SECONDS = 2, FIRST_BUDGET = 20000 };

typedef enum { CONFIRMED, INFINITE, REPORTED } Result;

static const char FILE_NAME[] = "examples.jsonl";
static const char SHAPE[] = "write one {\"params\": {...}, \"truth\": true} a line";

typedef struct {
    const ScgFamily *family;
    ScgValue *params;
    bool truth;
} Example;

static bool has_example_shape(json_t *json, GError **error)
{
    if (!json_is_object(json))
        return scg_fail(error, SCG_ERROR_INVALID, "the example is not an object; %s", SHAPE);
    for (void *at = json_object_iter(json); at != NULL; at = json_object_iter_next(json, at))
        if (!g_strv_contains((const char *const[]){"family", "params", "truth", NULL},
                             json_object_iter_key(at)))
            return scg_fail(
                error, SCG_ERROR_INVALID,
                "unknown key \"%s\"; an example has \"family\", \"params\" and \"truth\"",
                json_object_iter_key(at));
    const json_t *family = json_object_get(json, "family");
    if (family != NULL && !json_is_string(family))
        return scg_fail(error, SCG_ERROR_INVALID, "\"family\" is not a string");
    if (!json_is_object(json_object_get(json, "params")))
        return scg_fail(error, SCG_ERROR_INVALID, "\"params\" is not an object; %s", SHAPE);
    return json_is_boolean(json_object_get(json, "truth")) ||
           scg_fail(error, SCG_ERROR_INVALID, "\"truth\" is not true or false; %s", SHAPE);
}

static bool read_example(const ScgCheck *check, const char *line, Example *example, GError **error)
{
    g_autoptr(json_t) json = scg_json_parse(line, strlen(line), error);
    if (json == NULL) {
        g_prefix_error(error, "%s; taken alone, this line is ", SHAPE);
        return false;
    }
    if (!has_example_shape(json, error))
        return false;
    example->truth = json_is_true(json_object_get(json, "truth"));
    example->family = scg_lab_family(check->open->lab, scg_json_string(json, "family"), error);
    if (example->family == NULL)
        return false;
    g_autoptr(ScgValue) given = scg_value_from_json(json_object_get(json, "params"), error);
    if (given != NULL)
        example->params = scg_family_bind(example->family, given, true, check->open->host, error);
    return example->params != NULL;
}

/* A small budget first: a search would spend much of a large one on an infinite domain. */
static ScgSearchResult solve(const ScgCheck *check, const Example *example)
{
    gint64 deadline = g_get_monotonic_time() + (gint64)EXAMPLE_SECONDS * G_USEC_PER_SEC;
    ScgSearchResult verdict =
        scg_check_solve(check, example->family, example->params, FIRST_BUDGET, deadline);
    if (verdict.status != SCG_SEARCH_PAST_BUDGET || verdict.tried < FIRST_BUDGET)
        return verdict;
    scg_verdict_clear(&verdict);
    return scg_check_solve(check, example->family, example->params, SCG_SEARCH_DEFAULT_BUDGET,
                           deadline);
}

static Result check_example(ScgCheck *check, const char *line, ScgSourceLine place)
{
    const ScgSource *source = scg_lab_source(check->open->lab);
    g_autoptr(GError) error = NULL;
    Example example = {0};
    if (!read_example(check, line, &example, &error)) {
        scg_check_report(check->problems, source, place, "%s", error->message);
        return REPORTED;
    }
    g_autoptr(ScgValue) params = example.params;
    g_auto(ScgSearchResult) verdict = solve(check, &example);
    if (verdict.status == SCG_SEARCH_UNBOUNDED)
        return INFINITE;
    bool decided = verdict.status == SCG_SEARCH_DECIDED;
    if (decided && (verdict.winner == SCG_VERIFIER) == example.truth)
        return CONFIRMED;
    g_autofree char *claim = scg_check_describe(example.family, params);
    bool wrong =
        decided || verdict.status == SCG_SEARCH_VOID || verdict.status == SCG_SEARCH_INDETERMINATE;
    scg_check_report(wrong ? check->problems : check->warnings, source, place,
                     "the example says that %s is %s, but %s%s", claim,
                     example.truth ? "true" : "false",
                     wrong ? "" : "that could not be checked: ", verdict.reason);
    return REPORTED;
}

void scg_check_examples(ScgCheck *check)
{
    const char *text = scg_source_file(scg_lab_source(check->open->lab), FILE_NAME);
    if (text == NULL)
        return;
    g_auto(GStrv) lines = g_strsplit(text, "\n", 0);
    double line_count = g_strv_length(lines);
    gint64 quiet_until = g_get_monotonic_time() + (gint64)QUIET_SECONDS * G_USEC_PER_SEC;
    ScgProgress progress = {0};
    guint count = 0;
    guint results[REPORTED + 1] = {0};
    for (int i = 0; lines[i] != NULL; i++) {
        const char *line = g_strstrip(lines[i]);
        if (line[0] == '\0' || line[0] == '#')
            continue;
        if (g_get_monotonic_time() > quiet_until)
            scg_progress_show(&progress, i / line_count, "solving the examples");
        count++;
        results[check_example(check, line, (ScgSourceLine){FILE_NAME, i + 1})]++;
    }
    if (progress.shown_at != 0)
        scg_progress_end(&progress, 1, "solving the examples");
    g_ptr_array_add(check->notes, g_strdup_printf("examples that search confirms: %u of %u",
                                                  results[CONFIRMED], count));
    if (results[INFINITE] > 0)
        g_ptr_array_add(
            check->notes,
            g_strdup_printf("examples left unchecked, as they hang on an infinite domain: %u",
                            results[INFINITE]));
}
