#include "cli/client/fields.h"
#include "cli/client/stored.h"
#include "cli/command.h"
#include "cli/input/params.h"
#include "cli/output/output.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <string.h>

/* Words have no brackets and no signs. */
static bool is_formula(const char *query)
{
    return strpbrk(query, "(=<>") != NULL;
}

static bool is_lab_path(const char *query)
{
    g_autofree char *path = scg_lab_locate(query, NULL);
    return path != NULL && (strchr(query, '/') != NULL || g_str_has_suffix(query, ".scg"));
}

static ScgOpenLab *open_formula(const char *text, GError **error)
{
    g_autoptr(ScgSource) source = scg_source_new("formula");
    if (!scg_source_add_file(source, "lab.scg", text, strlen(text), error))
        return NULL;
    g_autoptr(GPtrArray) problems = scg_problems_new();
    ScgLab *lab = scg_lab_compile(g_steal_pointer(&source), problems);
    if (lab != NULL)
        return scg_open_lab_new(lab);
    g_autofree char *shown = g_strchomp(scg_problems_text(problems, NULL));
    return scg_fail_null(
        error, SCG_ERROR_INVALID,
        "the formula has errors; a parameter is declared as (free NAME in DOMAIN)\n%s", shown);
}

static void print_found(const json_t *labs)
{
    g_autoptr(ScgTextTable) table =
        scg_text_table_new((const char *const[]){"lab", "claim", "best avatars", "found", NULL});
    for (size_t i = 0; i < json_array_size(labs); i++) {
        const json_t *lab = json_array_get(labs, i);
        const json_t *avatars = json_object_get(lab, "avatars");
        g_autoptr(GString) best =
            g_string_new(json_array_size(avatars) == 0 ? "none has played" : "");
        for (size_t k = 0; k < json_array_size(avatars); k++) {
            const json_t *avatar = json_array_get(avatars, k);
            g_string_append_printf(best, "%s%s %.2f", k > 0 ? ", " : "",
                                   scg_text_at(avatar, "name"),
                                   json_number_value(json_object_get(avatar, "strength")));
        }
        bool by_words = scg_json_string(lab, "family") == NULL;
        g_autofree char *via = scg_join_at(lab, "via", ", ");
        scg_text_table_add(table, "%s", scg_text_at(lab, "lab"));
        scg_text_table_add(table, "%s", scg_text_at(lab, by_words ? "title" : "family"));
        scg_text_table_add(table, "%s", best->str);
        scg_text_table_add(table, "%s%s",
                           by_words       ? "by words"
                           : *via == '\0' ? "the same claim"
                                          : "by ",
                           via);
    }
    scg_text_table_print(table);
}

static bool write_lab(const char *folder, const char *formula, GError **error)
{
    g_autofree char *path = g_build_filename(folder, "lab.scg", NULL);
    if (g_file_test(path, G_FILE_TEST_EXISTS))
        return scg_fail(error, SCG_ERROR_CONFLICT, "\"%s\" is already there; name another folder",
                        path);
    if (g_mkdir_with_parents(folder, 0777) != 0)
        return scg_fail(error, SCG_ERROR_IO, "could not make the folder \"%s\": %s", folder,
                        g_strerror(errno));
    g_autofree char *text = g_strconcat(formula, "\n", NULL);
    if (!g_file_set_contents(path, text, -1, error))
        return false;
    scg_note("Wrote %s. Next: scg lab check %s, then scg lab push %s", path, folder, folder);
    return true;
}

static json_t *find_claim(ScgClient *client, const char *query, const char *family_name,
                          GError **error)
{
    g_autoptr(ScgOpenLab) open =
        is_lab_path(query) ? scg_lab_open(query, error) : open_formula(query, error);
    const ScgFamily *family = open != NULL ? scg_lab_family(open->lab, family_name, error) : NULL;
    if (family == NULL)
        return NULL;
    ScgHash shape = scg_family_shape(family);
    return scg_client_get(client, SCG_PATH("/search?shape={}", shape.text), error);
}

static bool run(ScgCli *cli, GError **error)
{
    g_autofree char *family = NULL;
    g_autofree char *folder = NULL;
    const GOptionEntry options[] = {SCG_FAMILY_OPTION(family),
                                    {"new", 0, 0, G_OPTION_ARG_FILENAME, &folder,
                                     "If no lab holds the formula, write one here", "DIR"},
                                    G_OPTION_ENTRY_NULL};
    if (!scg_cli_parse(cli, options, 1, G_MAXINT, error))
        return false;
    g_autofree char *query = g_strjoinv(" ", cli->arguments);
    bool formula = !is_lab_path(query) && is_formula(query);
    if (folder != NULL && !formula)
        return scg_fail(error, SCG_ERROR_USAGE, "--new needs a formula to make the lab from");
    g_autoptr(ScgClient) client =
        scg_check_word("the query", query, error) ? scg_client_new(error) : NULL;
    if (client == NULL)
        return false;
    g_autoptr(json_t) found =
        formula || is_lab_path(query)
            ? find_claim(client, query, family, error)
            : scg_client_get(client, SCG_PATH("/search?words={}", query), error);
    if (found == NULL)
        return false;
    const json_t *labs = json_object_get(found, "labs");
    if (json_array_size(labs) == 0 && folder != NULL && !write_lab(folder, query, error))
        return false;
    if (cli->json)
        scg_say_json(found);
    else if (json_array_size(labs) > 0)
        print_found(labs);
    else if (folder == NULL)
        scg_say("No lab was found.%s",
                formula ? " To make one from this formula, add --new DIR." : "");
    return true;
}

const ScgCommand scg_command_lab_find = {
    .name = "lab find",
    .arguments = "FORMULA | WORDS | PATH",
    .summary = "Find the labs that hold a claim or are linked to it, or that fit some words",
    .example = "scg lab find vertex cover\n"
               "scg lab find '(free n in nat) (exists d in int[2, n - 1]) n mod d = 0'",
    .group = SCG_GROUP_ONLINE,
    .run = run,
};
