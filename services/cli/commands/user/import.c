#include "cli/client/simple.h"
#include "cli/input/input.h"
#include "formats/roster_file.h"

static void print_invitations(const json_t *users)
{
    size_t created = 0;
    for (size_t i = 0; i < json_array_size(users); i++)
        created += scg_true_at(json_array_get(users, i), "created");
    g_autofree char *csv = scg_invitations_csv(users);
    scg_say("%s", g_strchomp(csv));
    scg_note("%zu of the %zu are new. Each takes up their invitation with: scg login URL "
             "--invitation CODE",
             created, json_array_size(users));
}

static void note_who_must_accept(const json_t *users, const char *lab)
{
    g_autoptr(GString) names = g_string_new(NULL);
    for (size_t i = 0; i < json_array_size(users); i++)
        if (scg_true_at(json_array_get(users, i), "must_accept"))
            g_string_append_printf(names, " %s", scg_text_at(json_array_get(users, i), "name"));
    if (names->len > 0)
        scg_note("These accounts were not made by you, and may be other people's:%s. Each is a "
                 "member once its holder accepts, with: scg lab join %s",
                 names->str, lab);
}

static bool run(ScgCli *cli, GError **error)
{
    g_autofree char *lab = NULL;
    gboolean again = false;
    const GOptionEntry options[] = {{"lab", 0, 0, G_OPTION_ARG_FILENAME, &lab,
                                     "Also make them members of this lab of yours", "LAB"},
                                    {"invite-again", 0, 0, G_OPTION_ARG_NONE, &again,
                                     "Replace the invitations that were not taken up", NULL},
                                    G_OPTION_ENTRY_NULL};
    if (!scg_cli_parse(cli, options, 1, 1, error) || !scg_check_word("--lab", lab, error))
        return false;
    g_autoptr(GString) text = scg_input_read(cli->arguments[0], SCG_MAX_ROSTER_BYTES, error);
    if (text == NULL)
        return false;
    g_autoptr(ScgRosterFile) file = scg_roster_file_read(text->str, text->len, error);
    json_t *people = file != NULL ? scg_roster_file_people(file) : NULL;
    g_autoptr(json_t) imported =
        people != NULL
            ? scg_cli_request(cli, "POST",
                              SCG_PATH(lab != NULL ? "/labs/{}/roster" : "/roster", lab),
                              json_pack("{sO sb}", "people", people, "invite_again", again), error)
            : NULL;
    if (imported == NULL) {
        if (people != NULL)
            scg_roster_file_locate(file, *error);
        g_prefix_error(error, "%s was not imported: ", cli->arguments[0]);
        return false;
    }
    if (cli->json)
        scg_say_json(imported);
    else
        print_invitations(json_object_get(imported, "users"));
    note_who_must_accept(json_object_get(imported, "users"), lab);
    return true;
}

const ScgCommand scg_command_user_import = {
    .name = "user import",
    .arguments = "FILE.csv",
    .summary = "Make accounts for a roster, all or none, and print their invitations as CSV",
    .example = "scg user import class.csv --lab homework > invitations.csv",
    .group = SCG_GROUP_ONLINE,
    .run = run,
};
