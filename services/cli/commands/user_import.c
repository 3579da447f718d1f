#include "cli/input.h"
#include "cli/online/simple.h"
#include "formats/table.h"

enum { MAX_ROSTER_BYTES = 16 << 20 };

#define USER_HEADINGS "user|username|user name|login|account"
#define NAME_HEADINGS "name|full name|full_name|student|student name"
#define FIRST_HEADINGS "first name|first_name|firstname|given name|first"
#define LAST_HEADINGS "last name|last_name|lastname|surname|family name|last"
#define EMAIL_HEADINGS "email|e-mail|mail|email address|e-mail address"

/* The heading is the first row with any of these. */
static ScgTable *read_table(const GString *text, GError **error)
{
    const char *const kinds[] = {USER_HEADINGS, EMAIL_HEADINGS, LAST_HEADINGS};
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        ScgTable *table =
            scg_table_read(text->str, text->len, (const char *const[]){kinds[i], NULL}, NULL);
        if (table != NULL)
            return table;
    }
    return scg_table_read(text->str, text->len,
                          (const char *const[]){NAME_HEADINGS "|" USER_HEADINGS "|" EMAIL_HEADINGS
                                                              "|" LAST_HEADINGS,
                                                NULL},
                          error);
}

static const char *cell(const ScgTable *table, size_t row, const char *headings)
{
    const char *text = scg_table_cell(table, row, scg_table_column(table, headings));
    return *text != '\0' ? text : NULL;
}

static json_t *read_person(const ScgTable *table, size_t row, GError **error)
{
    const char *first = cell(table, row, FIRST_HEADINGS);
    const char *last = cell(table, row, LAST_HEADINGS);
    g_autofree char *joined = first != NULL ? g_strjoin(" ", first, last, NULL) : g_strdup(last);
    const char *full_name = cell(table, row, NAME_HEADINGS);
    const char *email = cell(table, row, EMAIL_HEADINGS);
    if (email != NULL && strchr(email, '@') == NULL)
        return scg_fail_null(error, SCG_ERROR_INVALID, "line %zu: \"%s\" is no e-mail address",
                             scg_table_line(table, row), email);
    g_autoptr(json_t) person =
        json_pack("{ss* ss* ss*}", "name", cell(table, row, USER_HEADINGS), "full_name",
                  full_name != NULL ? full_name : joined, "email", email);
    if (json_object_size(person) == 0)
        return scg_fail_null(error, SCG_ERROR_INVALID, "line %zu names nobody",
                             scg_table_line(table, row));
    return g_steal_pointer(&person);
}

static json_t *read_people(const ScgTable *table, GError **error)
{
    g_autoptr(json_t) people = json_array();
    for (size_t row = 0; row < scg_table_row_count(table); row++)
        if (json_array_append_new(people, read_person(table, row, error)) != 0)
            return NULL;
    if (json_array_size(people) == 0)
        return scg_fail_null(error, SCG_ERROR_INVALID, "there is nobody under the heading");
    return g_steal_pointer(&people);
}

static gboolean person_to_line(const GMatchInfo *match, GString *out, void *table)
{
    g_autofree char *digits = g_match_info_fetch(match, 1);
    size_t row = g_ascii_strtoull(digits, NULL, 10) - 1;
    g_string_append_printf(out, "line %zu",
                           row < scg_table_row_count(table) ? scg_table_line(table, row) : 0);
    return false;
}

/* The gateway counts people, and the user looks for lines. */
static void speak_of_lines(GError *error, ScgTable *table)
{
    g_autoptr(GRegex) place =
        g_regex_new("person (\\d+)", G_REGEX_DEFAULT, G_REGEX_MATCH_DEFAULT, NULL);
    g_autofree char *message = error->message;
    error->message = g_regex_replace_eval(place, message, -1, 0, G_REGEX_MATCH_DEFAULT,
                                          person_to_line, table, NULL);
}

static void print_invitations(const json_t *users)
{
    static const char *const columns[] = {"name", "full_name", "email", "invitation"};
    g_autoptr(GString) out = g_string_new("user,full_name,email,invitation");
    size_t created = 0;
    for (size_t i = 0; i < json_array_size(users); i++) {
        created += scg_true_at(json_array_get(users, i), "created");
        for (size_t k = 0; k < G_N_ELEMENTS(columns); k++) {
            g_string_append_c(out, k == 0 ? '\n' : ',');
            scg_csv_append_field(out, scg_text_at(json_array_get(users, i), columns[k]));
        }
    }
    scg_say("%s", out->str);
    scg_note("%zu of the %zu are new. Each takes up their invitation with: scg login URL "
             "--invitation CODE",
             created, json_array_size(users));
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
    g_autoptr(GString) text = scg_input_read(cli->arguments[0], MAX_ROSTER_BYTES, error);
    if (text == NULL)
        return false;
    g_autoptr(ScgTable) table =
        text->len <= MAX_ROSTER_BYTES
            ? read_table(text, error)
            : scg_fail_null(error, SCG_ERROR_LIMIT, "it is past the limit of %d MiB",
                            MAX_ROSTER_BYTES >> 20);
    json_t *people = table != NULL ? read_people(table, error) : NULL;
    g_autoptr(json_t) imported =
        people != NULL
            ? scg_cli_request(cli, "POST",
                              SCG_PATH(lab != NULL ? "/labs/{}/roster" : "/roster", lab),
                              json_pack("{so sb}", "people", people, "invite_again", again), error)
            : NULL;
    if (imported == NULL) {
        if (people != NULL)
            speak_of_lines(*error, table);
        g_prefix_error(error, "%s was not imported: ", cli->arguments[0]);
        return false;
    }
    if (cli->json)
        scg_say_json(imported);
    else
        print_invitations(json_object_get(imported, "users"));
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
