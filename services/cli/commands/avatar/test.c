#include "cli/command.h"
#include "cli/input/externs.h"
#include "cli/input/params.h"
#include "cli/tools/sparring/sparring.h"

enum { DEFAULT_ENCOUNTERS = 10, MAX_ENCOUNTERS = 100000 };
/* Each encounter's seed, which counts on from this, stays exact in JSON. */
#define MAX_SEED (G_GINT64_CONSTANT(1) << 52)

static bool run(ScgCli *cli, GError **error)
{
    g_auto(GStrv) params = NULL;
    g_autofree char *family = NULL;
    g_autofree char *against = NULL;
    g_autofree char *encounters = NULL;
    g_autofree char *game = NULL;
    g_autofree char *seed = NULL;
    gboolean online = false;
    const GOptionEntry options[] = {
        {"online", 0, 0, G_OPTION_ARG_NONE, &online,
         "Play a Lua file on the server, against the private avatars too", NULL},
        {"against", 0, 0, G_OPTION_ARG_FILENAME, &against, "Only this opponent", "AVATAR"},
        {"encounters", 0, 0, G_OPTION_ARG_FILENAME, &encounters, "Against each (default: 10)", "N"},
        SCG_PARAM_OPTION(params),
        SCG_FAMILY_OPTION(family),
        {"game", 0, 0, G_OPTION_ARG_FILENAME, &game, "cag or binary (default: the lab's)", "GAME"},
        {"seed", 0, 0, G_OPTION_ARG_FILENAME, &seed, "Fixes all chance (default: 1)", "N"},
        SCG_EXTERN_OPTION,
        G_OPTION_ENTRY_NULL};
    if (!scg_cli_parse(cli, options, 2, 2, error))
        return false;
    ScgSparring sparring = {.lab = cli->arguments[0],
                            .avatar = cli->arguments[1],
                            .against = against,
                            .family = family,
                            .game = game,
                            .params = params,
                            .encounters = DEFAULT_ENCOUNTERS,
                            .seed = 1};
    g_autoptr(ScgScorecard) scorecard = scg_scorecard_new(cli->json);
    if (!scg_cli_number("--encounters", encounters, 1, MAX_ENCOUNTERS, &sparring.encounters,
                        error) ||
        !scg_cli_number("--seed", seed, 0, MAX_SEED, &sparring.seed, error) ||
        !(online ? scg_spar_online : scg_spar_offline)(&sparring, scorecard, error))
        return false;
    cli->exit_code = scg_scorecard_finish(scorecard) ? 0 : 1;
    return true;
}

const ScgCommand scg_command_avatar_test = {
    .name = "avatar test",
    .arguments = "LAB AVATAR",
    .summary = "Play an avatar against the house avatars, and show each game that it loses",
    .example = "scg avatar test min-basis mine.lua\n"
               "scg avatar test min-basis 'exec:python3 mine/avatar.py' --against novice",
    .group = SCG_GROUP_OFFLINE,
    .run = run,
};
