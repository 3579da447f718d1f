#include "cli/tools/backup/backup.h"
#include "cli/tools/database.h"

#include <errno.h>
#include <sys/stat.h>

static bool run(ScgCli *cli, GError **error)
{
    g_autoptr(ScgDatabase) database = scg_database_of_command(cli, 1, true, error);
    if (database == NULL)
        return false;
    const char *path = cli->arguments[0];
    gzFile file = g_str_equal(path, "-") ? gzdopen(0, "rb") : gzopen(path, "rbe");
    if (file == NULL)
        return scg_fail(error, SCG_ERROR_NOT_FOUND, "could not read \"%s\": %s", path,
                        g_strerror(errno));
    struct stat status = {0};
    stat(path, &status);
    ScgBackupSummary summary;
    bool restored = scg_backup_restore(database->db, file, status.st_size, &summary, error);
    gzclose(file);
    if (restored)
        scg_backup_tell(&summary, cli->json, "Restored");
    return restored;
}

const ScgCommand scg_command_restore = {
    .name = "restore",
    .arguments = "FILE",
    .summary = "Load a backup into an empty deployment",
    .example = "SCG_DATA=./new scg restore class.backup",
    .group = SCG_GROUP_DEPLOYMENT,
    .run = run,
};
