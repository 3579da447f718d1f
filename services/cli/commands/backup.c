#include "cli/tools/backup/backup.h"

#include "cli/tools/database.h"
#include "store/migrate.h"

#include <errno.h>
#include <unistd.h>

static bool fail_to_write(const char *path, GError **error)
{
    return scg_fail(error, SCG_ERROR_IO, "could not write \"%s\": %s", path, g_strerror(errno));
}

static bool write_to(ScgDb *db, int fd, ScgBackupSummary *summary, GError **error)
{
    gzFile file = gzdopen(dup(fd), "wb1");
    bool written = scg_backup_write(db, file, summary, error);
    gzclose(file);
    return written;
}

/* An earlier backup at `path` stays until the new one is whole and on disk. */
static bool write_file(ScgDb *db, const char *path, ScgBackupSummary *summary, GError **error)
{
    if (g_file_test(path, G_FILE_TEST_EXISTS) && !g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return scg_fail(error, SCG_ERROR_INVALID,
                        "\"%s\" is not a file; name one, or - for standard output", path);
    g_autofree char *draft = g_strconcat(path, ".XXXXXX", NULL);
    int fd = g_mkstemp(draft);
    if (fd < 0)
        return fail_to_write(path, error);
    bool written = write_to(db, fd, summary, error) &&
                   ((fsync(fd) == 0 && rename(draft, path) == 0) || fail_to_write(path, error));
    close(fd);
    if (!written)
        unlink(draft);
    return written;
}

static bool run(ScgCli *cli, GError **error)
{
    g_autoptr(ScgDatabase) database = scg_database_of_command(cli, 1, false, error);
    ScgSchema schema;
    if (database == NULL || !scg_db_schema(database->db, &schema, error))
        return false;
    if (schema.applied == 0)
        return scg_fail(error, SCG_ERROR_NOT_FOUND,
                        "the database holds nothing of scg's; check its url");
    const char *path = cli->arguments[0];
    ScgBackupSummary summary;
    if (g_str_equal(path, "-"))
        return !cli->json && !isatty(STDOUT_FILENO)
                   ? write_to(database->db, STDOUT_FILENO, &summary, error)
                   : scg_fail(error, SCG_ERROR_USAGE,
                              "- is for a pipe, and without --json; or name a file");
    if (!write_file(database->db, path, &summary, error))
        return false;
    scg_backup_tell(&summary, cli->json, "Saved");
    return true;
}

const ScgCommand scg_command_backup = {
    .name = "backup",
    .arguments = "FILE",
    .summary = "Save all that the deployment has stored, while it runs",
    .example = "scg backup class.backup\nscg backup - --config /etc/scg/scg.conf >class.backup",
    .group = SCG_GROUP_DEPLOYMENT,
    .run = run,
};
