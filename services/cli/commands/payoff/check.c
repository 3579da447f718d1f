#include "cli/command.h"
#include "cli/output/output.h"
#include "lang/payoffs.h"

static bool read_payoffs(char *const *words, ScgBinaryPayoffs *payoffs, GError **error)
{
    for (; *words != NULL; words++) {
        g_auto(GStrv) parts = g_strsplit(*words, "=", 2);
        if (g_strv_length(parts) != 2)
            return scg_fail(error, SCG_ERROR_USAGE, "\"%s\" is not NAME=NUMBER", *words);
        if (!scg_payoffs_set(payoffs, parts[0], parts[1], error)) {
            (*error)->code = SCG_ERROR_USAGE;
            return false;
        }
    }
    return true;
}

static void print_check(json_t *check)
{
    const char *property = NULL;
    const json_t *holds = NULL;
    json_object_foreach(check, property, holds)
    {
        if (json_is_boolean(holds))
            scg_say("%-12s %s", property, json_is_true(holds) ? "yes" : "no");
    }
    const json_t *violated = json_object_get(check, "violated");
    for (size_t i = 0; i < json_array_size(violated); i++)
        scg_say("violated: %s", json_string_value(json_array_get(violated, i)));
}

static bool run(ScgCli *cli, GError **error)
{
    ScgBinaryPayoffs payoffs = scg_payoffs_default();
    if (!scg_cli_parse(cli, NULL, 0, SCG_PAYOFF_COUNT, error) ||
        !read_payoffs(cli->arguments, &payoffs, error))
        return false;
    g_autoptr(json_t) check = scg_payoffs_check_json(&payoffs);
    if (cli->json)
        scg_say_json(check);
    else
        print_check(check);
    cli->exit_code = scg_payoffs_are_good(&payoffs, NULL) ? 0 : 1;
    return true;
}

const ScgCommand scg_command_payoff_check = {
    .name = "payoff check",
    .arguments = "[NAME=NUMBER...]",
    .summary = "Check that the binary game's payoffs are fair, sound and competitive",
    .example = "scg payoff check paso=0 oaso=1 odsp=-2",
    .group = SCG_GROUP_OFFLINE,
    .run = run,
};
