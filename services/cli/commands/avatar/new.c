#include "base/text.h"
#include "cli/command.h"
#include "cli/input/labs.h"
#include "cli/output/output.h"
#include "skeleton/skeleton.h"

#include <errno.h>
#include <glib/gstdio.h>

static bool write_new_file(const char *folder, const char *path, const char *text, GError **error)
{
    GStatBuf status;
    if (g_lstat(path, &status) == 0)
        return scg_fail(error, SCG_ERROR_CONFLICT, "\"%s\" is already there; give another folder",
                        path);
    if (g_mkdir_with_parents(folder, 0777) != 0)
        return scg_fail(error, SCG_ERROR_IO, "could not make the folder \"%s\": %s", folder,
                        g_strerror(errno));
    return g_file_set_contents(path, text, -1, error);
}

static void tell_what_next(const ScgCli *cli, const ScgLab *lab, const ScgLanguage *language,
                           const char *path)
{
    const char *folder = cli->arguments[1];
    g_autofree char *from_here = scg_language_command(language, folder);
    g_autofree char *from_within = scg_language_command(language, NULL);
    g_autofree char *avatar =
        from_here != NULL ? g_strconcat("exec:", from_here, NULL) : g_strdup(path);
    if (cli->json) {
        g_autofree char *file = g_utf8_make_valid(path, -1);
        g_autofree char *argument = g_utf8_make_valid(avatar, -1);
        g_autoptr(json_t) answer =
            json_pack("{s[s] ss ss?}", "files", file, "avatar", argument, "run", from_within);
        scg_say_json(answer);
        return;
    }
    g_autofree char *lab_word = scg_shell_word(cli->arguments[0]);
    g_autofree char *avatar_word = scg_shell_word(avatar);
    g_autofree char *pushed = scg_shell_word(from_here != NULL ? folder : path);
    g_autofree char *run_word = from_within != NULL ? scg_shell_word(from_within) : g_strdup("");
    scg_say(
        "wrote %s\n\nIt plays already, at random. Fill in its functions, try it, and hand it in:\n"
        "    scg avatar test %s %s\n    scg avatar push %s %s --name NAME%s%s",
        path, lab_word, avatar_word, scg_lab_name(lab), pushed,
        from_within != NULL ? " --run " : "", run_word);
}

static bool run(ScgCli *cli, GError **error)
{
    g_autofree char *name = NULL;
    const GOptionEntry options[] = {
        {"lang", 0, 0, G_OPTION_ARG_FILENAME, &name, "lua, python, c or js", "LANGUAGE"},
        G_OPTION_ENTRY_NULL};
    if (!scg_cli_parse(cli, options, 2, 2, error))
        return false;
    const char *folder = cli->arguments[1];
    if (folder[0] == '\0')
        return scg_fail(error, SCG_ERROR_USAGE, "the folder's name is empty");
    const ScgLanguage *language = scg_language_find(name, error);
    g_autoptr(ScgOpenLab) lab = language != NULL ? scg_lab_open(cli->arguments[0], error) : NULL;
    g_autofree char *text = lab != NULL ? scg_skeleton_write(lab->lab, language, error) : NULL;
    if (text == NULL)
        return false;
    g_autofree char *path = g_build_filename(folder, scg_language_file(language), NULL);
    if (!write_new_file(folder, path, text, error))
        return false;
    tell_what_next(cli, lab->lab, language, path);
    return true;
}

const ScgCommand scg_command_avatar_new = {
    .name = "avatar new",
    .arguments = "LAB --lang LANGUAGE DIR",
    .summary = "Write an avatar that already plays a lab, in Lua, Python, C or JavaScript",
    .example = "scg avatar new min-basis --lang python mine",
    .group = SCG_GROUP_OFFLINE,
    .run = run,
};
