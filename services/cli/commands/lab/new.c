#include "base/paths.h"
#include "cli/command.h"
#include "cli/input/labs.h"
#include "cli/output/output.h"

#include <errno.h>
#include <glib/gstdio.h>

static bool write_file(const char *path, const char *text, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(path);
    if (g_mkdir_with_parents(folder, 0777) != 0)
        return scg_fail(error, SCG_ERROR_IO, "could not make the folder \"%s\": %s", folder,
                        g_strerror(errno));
    return g_file_set_contents(path, text, -1, error);
}

/* Writes all of `starter`'s files into `folder`, or none. Returns their paths. */
static GPtrArray *write_lab(const ScgSource *starter, const char *folder, GError **error)
{
    g_auto(GStrv) files = scg_source_paths(starter);
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; files[i] != NULL; i++) {
        g_ptr_array_add(paths, g_build_filename(folder, files[i], NULL));
        GStatBuf status;
        if (g_lstat(paths->pdata[i], &status) == 0)
            return scg_fail_null(error, SCG_ERROR_CONFLICT,
                                 "\"%s\" is already there; name a new or empty folder",
                                 (const char *)paths->pdata[i]);
    }
    for (guint i = 0; i < paths->len; i++) {
        if (!write_file(paths->pdata[i], scg_source_file(starter, files[i]), error)) {
            while (i-- > 0)
                g_unlink(paths->pdata[i]);
            return NULL;
        }
    }
    return g_steal_pointer(&paths);
}

static bool run(ScgCli *cli, GError **error)
{
    if (!scg_cli_parse(cli, NULL, 1, 1, error))
        return false;
    const char *folder = cli->arguments[0];
    if (folder[0] == '\0')
        return scg_fail(error, SCG_ERROR_USAGE, "the folder's name is empty");
    g_autofree char *shared = scg_path_shared("starter-lab");
    g_autoptr(ScgSource) starter = scg_lab_read(shared, NULL, false, error);
    g_autoptr(GPtrArray) paths = starter != NULL ? write_lab(starter, folder, error) : NULL;
    if (paths == NULL)
        return false;
    g_autoptr(json_t) files = json_array();
    for (guint i = 0; i < paths->len; i++) {
        g_autofree char *shown = g_filename_display_name(paths->pdata[i]);
        json_array_append_new(files, json_string(shown));
        if (!cli->json)
            scg_say("wrote %s", shown);
    }
    if (cli->json) {
        g_autoptr(json_t) answer = json_pack("{s:O}", "files", files);
        scg_say_json(answer);
        return true;
    }
    g_autofree char *word = g_shell_quote(folder);
    scg_say("\nIt plays already. Try it, then put your own claim in lab.scg:\n"
            "  scg lab check %s\n  scg solve %s --param stones=10\n  scg play %s expert novice",
            word, word, word);
    return true;
}

const ScgCommand scg_command_lab_new = {
    .name = "lab new",
    .arguments = "DIR",
    .summary = "Write a small lab that already plays, to start from",
    .example = "scg lab new my-lab",
    .group = SCG_GROUP_OFFLINE,
    .run = run,
};
