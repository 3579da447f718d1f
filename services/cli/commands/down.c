#include "cli/command.h"
#include "cli/output/output.h"
#include "supervisor/daemon.h"
#include "supervisor/folder.h"

static bool run(ScgCli *cli, GError **error)
{
    g_autofree char *timeout = NULL;
    const GOptionEntry options[] = {
        {"timeout", 0, 0, G_OPTION_ARG_FILENAME, &timeout, "How long to wait (90)", "SECONDS"},
        G_OPTION_ENTRY_NULL};
    gint64 timeout_s = 90;
    if (!scg_cli_parse(cli, options, 0, 0, error) ||
        !scg_cli_number("--timeout", timeout, 1, 86400, &timeout_s, error))
        return false;

    pid_t supervisor = scg_local_supervisor();
    if (supervisor != 0 && !scg_daemon_stop(supervisor, timeout_s, error))
        return false;
    g_autofree char *folder = scg_data_path(NULL);
    g_autoptr(json_t) result = json_pack("{sb}", "stopped", supervisor != 0);
    if (cli->json)
        scg_say_json(result);
    else if (supervisor != 0)
        scg_say("scg is down. Its data stays in %s.", folder);
    else
        scg_say("No deployment is running in %s.", folder);
    return true;
}

const ScgCommand scg_command_down = {
    .name = "down",
    .arguments = "",
    .summary = "Stop the local deployment; its data stays",
    .example = "scg down",
    .group = SCG_GROUP_DEPLOYMENT,
    .run = run,
};
