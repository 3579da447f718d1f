#include "cli/client/simple.h"

static bool run(ScgCli *cli, GError **error)
{
    gboolean undo = false;
    const GOptionEntry options[] = {
        {"undo", 0, 0, G_OPTION_ARG_NONE, &undo, "Take the like back", NULL}, G_OPTION_ENTRY_NULL};
    if (!scg_cli_parse(cli, options, 1, 1, error) ||
        !scg_check_id("GAME", cli->arguments[0], error))
        return false;
    const char *game = cli->arguments[0];
    g_autoptr(json_t) answer = scg_cli_request(cli, "PUT", SCG_PATH("/games/{}/like", game),
                                               json_pack("{sb}", "liked", !undo), error);
    json_int_t likes = scg_int_at(answer, "likes");
    return answer != NULL &&
           scg_cli_answer(cli, answer, "Game %s has %lld like%s.", game, likes, scg_plural(likes));
}

const ScgCommand scg_command_like = {
    .name = "like",
    .arguments = "GAME",
    .summary = "Like what the winner of a game contributed",
    .example = "scg like 42\nscg like 42 --undo",
    .group = SCG_GROUP_ONLINE,
    .run = run,
};
