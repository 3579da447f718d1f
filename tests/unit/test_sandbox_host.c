/* Labs' models and scholars' algos, in real child processes. */
#include "base/error.h"
#include "check.h"
#include "lang/lab.h"
#include "sandbox/failures.h"
#include "sandbox/sandbox.h"

/* With a NULL `model`, the lab has no such file. */
static ScgLab *lab_with_model(const char *model)
{
    const char *files[][2] = {
        {"lab.scg", "extern f(x in int) in int\nclaim F(x in int) = f(x) = 0\n"},
        {"lab.conf", "[lab]\nextern_time_ms=200\nbudget_steps=1000000\n"},
        {"model.lua", model},
    };
    ScgSource *source = scg_source_new("test");
    for (size_t i = 0; i < G_N_ELEMENTS(files) && files[i][1] != NULL; i++)
        assert_true(
            scg_source_add_file(source, files[i][0], files[i][1], strlen(files[i][1]), NULL));
    g_autoptr(GPtrArray) problems = scg_problems_new();
    ScgLab *lab = scg_lab_compile(source, problems);
    assert_non_null(lab);
    return lab;
}

/* f(x), or minus the code of its error. */
static gint64 call_f(ScgSandbox *sandbox, const ScgLab *lab, gint64 x)
{
    const ScgHost *host = scg_sandbox_host(sandbox);
    g_autoptr(ScgValue) arguments = scg_value_list((ScgValue *[]){scg_value_int(x)}, 1);
    g_autoptr(GError) error = NULL;
    g_autoptr(ScgValue) result = host->call_extern(host->data, lab, "f", arguments, &error);
    return result != NULL ? scg_value_as_int(result) : -error->code;
}

/* The steps of `function(n) BODY return n end`, or minus the code of its error. */
static gint64 steps_of(ScgSandbox *sandbox, const char *body, gint64 n)
{
    const ScgHost *host = scg_sandbox_host(sandbox);
    g_autoptr(ScgLab) lab = lab_with_model(NULL);
    g_autofree char *source = g_strdup_printf("return function(n) %s return n end", body);
    g_autoptr(ScgValue) algo = scg_value_algo(source);
    g_autoptr(ScgValue) input = scg_value_int(n);
    g_autoptr(GError) error = NULL;
    gint64 steps = 0;
    g_autoptr(ScgValue) output = host->run_algo(host->data, lab, algo, input, &steps, &error);
    if (output == NULL)
        return -error->code;
    assert_true(scg_value_equal(output, input));
    return steps;
}

static void test_a_model_is_checked_for_its_externs(void **state)
{
    const char *cases[][2] = {
        {NULL, "has externs but no model.lua"},
        {"return {g = print}", "no function for the extern \"f\""},
        {"return {f = }", "model.lua:1:"},
        {"while true do end", "200 ms"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(ScgLab) lab = lab_with_model(cases[i][0]);
        g_autoptr(GError) error = NULL;
        assert_false(scg_sandbox_check_model(*state, lab, &error));
        assert_contains(error->message, cases[i][1]);
    }
    g_autoptr(ScgLab) sound = lab_with_model("return {f = math.abs}");
    assert_true(scg_sandbox_check_model(*state, sound, NULL));
}

static void test_a_model_forgets_earlier_calls(void **state)
{
    g_autoptr(ScgLab) lab = lab_with_model(
        "local calls = 0 "
        "return {f = function(x) calls, sum = calls + 1, (sum or 0) + x return calls + sum end}");
    for (int i = 0; i < 3; i++)
        assert_int_equal(call_f(*state, lab, 10), 11);
}

static void test_a_slow_set_up_is_done_once(void **state)
{
    g_autoptr(ScgLab) lab =
        lab_with_model("for _ = 1, 10000 do end local calls = 0 "
                       "return {f = function() calls = calls + 1 return calls end}");
    assert_int_equal(call_f(*state, lab, 0), 1);
    assert_int_equal(call_f(*state, lab, 0), 2);
}

static void test_an_endless_call_is_paid_for_once(void **state)
{
    g_autoptr(ScgLab) lab =
        lab_with_model("return {f = function(x) while x == 0 do end return 100 // (x - 1) end}");
    /* Were each of these run, they would outlast the test's own limit. */
    for (int i = 0; i < 5000; i++)
        assert_int_equal(call_f(*state, lab, 0), -SCG_ERROR_TIMEOUT);
    assert_int_equal(call_f(*state, lab, 1), -SCG_ERROR_CRASHED);
    assert_int_equal(call_f(*state, lab, 2), 100);
    g_autoptr(ScgLab) mended = lab_with_model("return {f = function() return 7 end}");
    assert_int_equal(call_f(*state, mended, 0), 7);
}

static void test_a_failure_is_forgotten_after_a_minute(void **state)
{
    (void)state;
    ScgFailures *failures = scg_failures_new();
    ScgHostedSpec code = {"lab", "model.lua", "", 1, 1};
    g_autoptr(ScgValue) call = scg_value_string("f");
    g_autoptr(GError) error = g_error_new_literal(SCG_ERROR, SCG_ERROR_TIMEOUT, "slow");
    scg_failures_add(failures, &code, call, error, 0);
    g_autoptr(GError) recalled = scg_failures_recall(failures, &code, call, G_TIME_SPAN_MINUTE - 1);
    assert_string_equal(recalled->message, "slow");
    assert_null(scg_failures_recall(failures, &code, call, G_TIME_SPAN_MINUTE));
    scg_failures_free(failures);
}

static void test_steps_count_instructions_from_a_fresh_state(void **state)
{
    const char *body = "assert(not string.seen) string.seen = true for _ = 1, n do end";
    gint64 base = steps_of(*state, body, 1000);
    assert_in_range(base, 1000, 1030);
    assert_int_equal(steps_of(*state, body, 1000), base);
    assert_int_equal(steps_of(*state, body, 1007), base + 7);
}

static void test_steps_count_the_librarys_work(void **state)
{
    const char *bodies[] = {
        "local _ = (''):rep(n)",
        "table.move({}, 1, n, 2)",
        "table.unpack({}, 1, n)",
        "local s = 'x' while #s < 8 * n do s = s .. s end",
        "scg.range(n)",
        "table.insert(setmetatable({}, {__len = function() return n end}), 1, 0)",
        "table.sort(setmetatable({}, {__len = function() return n end}), function() end)",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(bodies); i++)
        assert_in_range(steps_of(*state, bodies[i], 4000), 4000, 1000000);
}

static void test_an_algo_cannot_outrun_the_budget(void **state)
{
    const char *bodies[] = {
        "while true do pcall(function() while true do end end) end",
        "pcall(string.rep, '', math.maxinteger)",
        "table.move({}, 1, math.maxinteger - 1, 1)",
        "pcall(scg.range, 2000000)",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(bodies); i++)
        assert_int_equal(steps_of(*state, bodies[i], 1), -SCG_ERROR_TIMEOUT);
}

static int open_pool(void **state)
{
    *state = scg_sandbox_new(SCG_SANDBOX_PROGRAM, 4);
    return 0;
}

static int close_pool(void **state)
{
    scg_sandbox_free(*state);
    return 0;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_a_model_is_checked_for_its_externs),
        cmocka_unit_test(test_a_model_forgets_earlier_calls),
        cmocka_unit_test(test_a_slow_set_up_is_done_once),
        cmocka_unit_test(test_an_endless_call_is_paid_for_once),
        cmocka_unit_test(test_a_failure_is_forgotten_after_a_minute),
        cmocka_unit_test(test_steps_count_instructions_from_a_fresh_state),
        cmocka_unit_test(test_steps_count_the_librarys_work),
        cmocka_unit_test(test_an_algo_cannot_outrun_the_budget),
    };
    return cmocka_run_group_tests(tests, open_pool, close_pool);
}
