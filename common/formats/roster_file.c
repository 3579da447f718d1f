#include "formats/roster_file.h"

#include "base/error.h"
#include "formats/table.h"

#include <string.h>

struct ScgRosterFile {
    ScgTable *table;
    json_t *people;
};

#define USER_HEADINGS "user|username|user name|login|account"
#define NAME_HEADINGS "name|full name|full_name|student|student name"
#define FIRST_HEADINGS "first name|first_name|firstname|given name|first"
#define LAST_HEADINGS "last name|last_name|lastname|surname|family name|last"
#define EMAIL_HEADINGS "email|e-mail|mail|email address|e-mail address"

/* The heading is the first row with any of these. */
static ScgTable *read_table(const char *bytes, size_t size, GError **error)
{
    const char *const kinds[] = {USER_HEADINGS, EMAIL_HEADINGS, LAST_HEADINGS};
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        ScgTable *table = scg_table_read(bytes, size, (const char *const[]){kinds[i], NULL}, NULL);
        if (table != NULL)
            return table;
    }
    return scg_table_read(bytes, size,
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

ScgRosterFile *scg_roster_file_read(const char *bytes, size_t size, GError **error)
{
    if (size > SCG_MAX_ROSTER_BYTES)
        return scg_fail_null(error, SCG_ERROR_LIMIT, "it is past the limit of %d MiB",
                             SCG_MAX_ROSTER_BYTES >> 20);
    g_autoptr(ScgRosterFile) file = g_new0(ScgRosterFile, 1);
    file->table = read_table(bytes, size, error);
    file->people = file->table != NULL ? read_people(file->table, error) : NULL;
    return file->people != NULL ? g_steal_pointer(&file) : NULL;
}

void scg_roster_file_free(ScgRosterFile *file)
{
    g_clear_pointer(&file->table, scg_table_free);
    json_decref(file->people);
    g_free(file);
}

json_t *scg_roster_file_people(const ScgRosterFile *file)
{
    return file->people;
}

void scg_roster_file_locate(const ScgRosterFile *file, GError *error)
{
    g_autoptr(GRegex) place =
        g_regex_new("person (\\d+)", G_REGEX_DEFAULT, G_REGEX_MATCH_DEFAULT, NULL);
    g_autofree char *message = error->message;
    error->message = g_regex_replace_eval(place, message, -1, 0, G_REGEX_MATCH_DEFAULT,
                                          person_to_line, file->table, NULL);
}

char *scg_invitations_csv(const json_t *users)
{
    static const char *const columns[] = {"name", "full_name", "email", "invitation"};
    GString *out = g_string_new("user,full_name,email,invitation");
    for (size_t i = 0; i < json_array_size(users); i++) {
        for (size_t k = 0; k < G_N_ELEMENTS(columns); k++) {
            const char *text = scg_json_string(json_array_get(users, i), columns[k]);
            g_string_append_c(out, k == 0 ? '\n' : ',');
            scg_csv_append_field(out, text != NULL ? text : "");
        }
    }
    return g_string_free(g_string_append_c(out, '\n'), false);
}
