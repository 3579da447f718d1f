#include "cli/client/simple.h"

static bool run(ScgCli *cli, GError **error)
{
    if (!scg_cli_parse(cli, NULL, 3, 3, error))
        return false;
    const char *lab = cli->arguments[0], *name = cli->arguments[1], *path = cli->arguments[2];
    g_autofree char *text = NULL;
    size_t size = 0;
    if (!scg_check_word("SCHOLAR", name, error) || !g_file_get_contents(path, &text, &size, error))
        return false;
    if (!g_utf8_validate_len(text, size, NULL))
        return scg_fail(error, SCG_ERROR_INVALID,
                        "%s: the file is not UTF-8 text; save it as UTF-8", path);
    g_autoptr(json_t) note = scg_cli_request(cli, "PUT", SCG_PATH("/labs/{}/notes/{}", lab, name),
                                             json_pack("{ss}", "text", text), error);
    return note != NULL &&
           scg_cli_answer(
               cli, note,
               "The note is kept. Others see it only if the owner publishes it, once %s is stable.",
               lab);
}

const ScgCommand scg_command_lab_note = {
    .name = "lab note",
    .arguments = "LAB SCHOLAR FILE",
    .summary = "Leave a note on how one of your scholars plays, for when the lab is levelled",
    .example = "scg lab note max-cut ada method.md",
    .group = SCG_GROUP_ONLINE,
    .run = run,
};
