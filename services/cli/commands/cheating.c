#include "cli/client/simple.h"

static void print_feeder(const json_t *finding)
{
    scg_say("%s lost %lld of %lld encounters to %s, and %lld of %lld to others as strong.",
            scg_text_at(finding, "scholar"), scg_int_at(finding, "faults"),
            scg_int_at(finding, "encounters"), scg_text_at(finding, "opponent"),
            scg_int_at(finding, "other_faults"), scg_int_at(finding, "other_encounters"));
}

static void print_turncoat(const json_t *finding)
{
    g_autofree char *games = scg_json_text(json_object_get(finding, "games"));
    scg_say("%s won on the right side of %lld claims, then lost on the wrong side: games %s.",
            scg_text_at(finding, "scholar"), scg_int_at(finding, "claims"), games);
}

static void print_spoiler(const json_t *finding)
{
    g_autofree char *games = scg_json_text(json_object_get(finding, "games"));
    scg_say("%s made the last move of %lld void games, of %lld played: games %s.",
            scg_text_at(finding, "scholar"), scg_int_at(finding, "void_games"),
            scg_int_at(finding, "played"), games);
}

static size_t print_each(const json_t *report, const char *key, void (*print)(const json_t *))
{
    const json_t *findings = json_object_get(report, key);
    for (size_t i = 0; i < json_array_size(findings); i++)
        print(json_array_get(findings, i));
    return json_array_size(findings);
}

static void print_report(const json_t *report)
{
    size_t findings = print_each(report, "feeders", print_feeder);
    findings += print_each(report, "turncoats", print_turncoat);
    findings += print_each(report, "spoilers", print_spoiler);
    scg_say("%s", findings == 0
                      ? "Nobody stands out."
                      : "These are reasons to read the games, and not proof of cheating.");
}

static bool run(ScgCli *cli, GError **error)
{
    if (!scg_cli_parse(cli, NULL, 1, 1, error))
        return false;
    g_autoptr(json_t) report =
        scg_cli_request(cli, "GET", SCG_PATH("/labs/{}/cheating", cli->arguments[0]), NULL, error);
    if (report != NULL)
        (cli->json ? scg_say_json : print_report)(report);
    return report != NULL;
}

const ScgCommand scg_command_cheating = {
    .name = "cheating",
    .arguments = "LAB",
    .summary = "For a lab's owner: name the scholars whose losses or void games stand out",
    .example = "scg cheating min-basis",
    .group = SCG_GROUP_ONLINE,
    .run = run,
};
