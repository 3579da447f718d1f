#include "cli/client/simple.h"

/* Adds {PATH: TEXT} to `wanted` under `folder`. A deployment does not choose where files go. */
static bool want_files(json_t *wanted, const char *folder, json_t *files, GError **error)
{
    g_autoptr(ScgSource) checked = scg_source_new("pulled");
    const char *path;
    json_t *text;
    json_object_foreach(files, path, text)
    {
        const char *bytes = json_is_string(text) ? json_string_value(text) : "";
        if (!scg_source_add_file(checked, path, bytes, strlen(bytes), error))
            return false;
        g_autofree char *full = g_build_filename(folder, path, NULL);
        json_object_set_new_nocheck(wanted, full, json_string(bytes));
    }
    return true;
}

/* Offline, an import is looked for beside the lab. */
static bool want_imports(json_t *wanted, const char *parent, const json_t *bundle, GError **error)
{
    const json_t *imports = json_object_get(bundle, "imports");
    for (size_t i = 0; i < json_array_size(imports); i++) {
        const json_t *import = json_array_get(imports, i);
        const char *name = scg_text_at(import, "name");
        if (!g_ascii_isalnum(*name) || strchr(name, '/') != NULL)
            return scg_fail(error, SCG_ERROR_INVALID, "an import is called \"%s\"", name);
        g_autofree char *folder = g_build_filename(parent, name, NULL);
        if (!want_files(wanted, folder, json_object_get(import, "files"), error) ||
            !want_imports(wanted, parent, import, error))
            return false;
    }
    return true;
}

static bool check_nothing_is_lost(json_t *wanted, GError **error)
{
    const char *path;
    json_t *text;
    json_object_foreach(wanted, path, text)
    {
        g_autofree char *present = NULL;
        if (g_file_get_contents(path, &present, NULL, NULL) &&
            !g_str_equal(present, json_string_value(text)))
            return scg_fail(
                error, SCG_ERROR_CONFLICT,
                "%s differs from the stored one, so nothing was pulled; --force replaces it", path);
    }
    return true;
}

static bool write_files(json_t *wanted, json_t *written, GError **error)
{
    const char *path;
    json_t *text;
    json_object_foreach(wanted, path, text)
    {
        g_autofree char *folder = g_path_get_dirname(path);
        g_mkdir_with_parents(folder, 0777); /* if it fails, so does the writing, with the reason */
        if (!g_file_set_contents(path, json_string_value(text), -1, error))
            return false;
        json_array_append_new(written, json_string(path));
    }
    return true;
}

static bool run(ScgCli *cli, GError **error)
{
    gboolean force = false;
    const GOptionEntry options[] = {
        {"force", 0, 0, G_OPTION_ARG_NONE, &force, "Replace files that differ", NULL},
        G_OPTION_ENTRY_NULL};
    if (!scg_cli_parse(cli, options, 1, 2, error))
        return false;
    const char *name = cli->arguments[0];
    const char *folder = cli->arguments[cli->count - 1];
    g_autoptr(json_t) lab =
        scg_cli_request(cli, "GET", SCG_PATH("/labs/{}/files", name), NULL, error);
    g_autoptr(json_t) bundle =
        lab != NULL ? scg_cli_request(cli, "GET", SCG_PATH("/labs/{}/bundle", name), NULL, error)
                    : NULL;
    g_autofree char *absolute = g_canonicalize_filename(folder, NULL);
    g_autofree char *parent = g_path_get_dirname(absolute);
    g_autoptr(json_t) wanted = json_object();
    g_autoptr(json_t) answer =
        json_pack("{sI s[]}", "version", scg_int_at(lab, "version"), "files");
    return bundle != NULL && want_files(wanted, folder, json_object_get(lab, "files"), error) &&
           want_imports(wanted, parent, bundle, error) &&
           (force || check_nothing_is_lost(wanted, error)) &&
           write_files(wanted, json_object_get(answer, "files"), error) &&
           scg_cli_answer(cli, answer, "Pulled version %lld of %s into %s%s.",
                          scg_int_at(lab, "version"), name, folder,
                          json_array_size(json_object_get(bundle, "imports")) > 0
                              ? ", with its imports beside it"
                              : "");
}

const ScgCommand scg_command_lab_pull = {
    .name = "lab pull",
    .arguments = "LAB [DIR]",
    .summary = "Fetch a stored lab and its house avatars, to play it offline",
    .example = "scg lab pull homework\n"
               "scg play homework expert novice",
    .group = SCG_GROUP_ONLINE,
    .run = run,
};
