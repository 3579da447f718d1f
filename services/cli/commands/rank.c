/* scg rank - a leaderboard from a table of results, with no deployment. */
#include "cli/command.h"
#include "cli/output/output.h"
#include "cli/output/standings.h"
#include "formats/table.h"
#include "formats/text.h"
#include "rating/tally.h"

#include <math.h>
#include <sys/stat.h>

enum { MAX_FILE_MB = 512 };
/* Beyond this, one imaginary drawn game is lost in the rounding of a sum. */
static const double MAX_PAYOFF = 1e9;

typedef struct {
    const ScgTable *table;
    int winner_column, loser_column, payoff_column;
    char decimal_mark; /* of the payoffs so far, or 0 */
    GHashTable *ids;   /* by name */
    ScgTally *tally;
} Results;

static ScgTable *read_table(const char *path, GError **error)
{
    struct stat file;
    if (stat(path, &file) == 0 && file.st_size > (off_t)MAX_FILE_MB << 20)
        return scg_fail_null(error, SCG_ERROR_LIMIT, "%s: the file is over the limit of %d MB",
                             path, MAX_FILE_MB);
    g_autofree char *bytes = NULL;
    size_t size = 0;
    if (!g_file_get_contents(path, &bytes, &size, error))
        return NULL;
    ScgTable *table =
        scg_table_read(bytes, size, (const char *const[]){"winner", "loser", NULL}, error);
    g_prefix_error(error, "%s: ", path);
    return table;
}

/* Takes a decimal comma too, unless it could as well separate thousands. */
static bool parse_payoff(const char *cell, double *payoff, GError **error)
{
    *payoff = 1;
    if (cell[0] == '\0')
        return true;
    const char *comma = strchr(cell, ',');
    if (comma != NULL && strlen(comma + 1) == 3 && cell[0] != '0' && comma - cell <= 3)
        return scg_fail(error, SCG_ERROR_INVALID,
                        "the comma in the payoff \"%s\" may mark decimals or thousands; "
                        "write a point for decimals, and nothing for thousands",
                        cell);
    g_autofree char *text = g_strdelimit(g_strdup(cell), ",", '.');
    char *end = NULL;
    *payoff = g_ascii_strtod(text, &end);
    if (*end != '\0' || strpbrk(text, "xX") != NULL || !(*payoff >= 0 && *payoff <= MAX_PAYOFF))
        return scg_fail(error, SCG_ERROR_INVALID,
                        "the payoff \"%s\" is not a number from 0 to %.0f", cell, MAX_PAYOFF);
    return true;
}

/* Beside "0,5", "1.200" is more likely twelve hundred. */
static bool check_decimal_mark(Results *results, const char *cell, GError **error)
{
    const char *mark = strpbrk(cell, ".,");
    if (mark == NULL)
        return true;
    if (results->decimal_mark != 0 && results->decimal_mark != *mark)
        return scg_fail(error, SCG_ERROR_INVALID,
                        "the payoff \"%s\" has \"%c\" where earlier ones have \"%c\"; "
                        "write a point for decimals, and nothing for thousands",
                        cell, *mark, results->decimal_mark);
    results->decimal_mark = *mark;
    return true;
}

/* Names that look the same are one scholar: accents are composed, and all spaces are plain. */
static char *plain_name(const char *cell)
{
    if (g_str_is_ascii(cell))
        return g_strdup(cell);
    g_autofree char *composed = g_utf8_normalize(cell, -1, G_NORMALIZE_NFC);
    GString *name = g_string_new(NULL);
    for (const char *at = composed; *at != '\0'; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        bool space = g_unichar_type(character) == G_UNICODE_SPACE_SEPARATOR;
        g_string_append_unichar(name, space ? ' ' : character);
    }
    char *text = g_string_free(name, false);
    return g_strstrip(text);
}

static int id_of(Results *results, const char *name)
{
    guint id = GPOINTER_TO_UINT(g_hash_table_lookup(results->ids, name));
    if (id == 0) {
        id = g_hash_table_size(results->ids) + 1;
        g_hash_table_insert(results->ids, g_strdup(name), GUINT_TO_POINTER(id));
    }
    return (int)id;
}

/* A row is one encounter. With a payoff of 0 it is nobody's fault. */
static bool add_row(Results *results, size_t row, GError **error)
{
    g_autofree char *winner =
        plain_name(scg_table_cell(results->table, row, results->winner_column));
    g_autofree char *loser = plain_name(scg_table_cell(results->table, row, results->loser_column));
    if (winner[0] == '\0' || loser[0] == '\0')
        return scg_fail(error, SCG_ERROR_INVALID, "the %s is missing; a result names two scholars",
                        winner[0] == '\0' ? "winner" : "loser");
    if (g_str_equal(winner, loser))
        return scg_fail(error, SCG_ERROR_INVALID, "\"%s\" is both the winner and the loser",
                        winner);
    double payoff = 0;
    const char *cell = scg_table_cell(results->table, row, results->payoff_column);
    if (!parse_payoff(cell, &payoff, error) || !check_decimal_mark(results, cell, error))
        return false;
    int winner_id = id_of(results, winner), loser_id = id_of(results, loser);
    scg_tally_add(results->tally, winner_id, loser_id,
                  &(ScgRecord){.payoff = payoff, .encounters = 1});
    scg_tally_add(results->tally, loser_id, winner_id,
                  &(ScgRecord){.encounters = 1, .faults = payoff > 0});
    return true;
}

/* "Ada" and "ADA" are more likely one scholar than two. */
static bool check_names(GHashTable *ids, const char *path, GError **error)
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    GHashTableIter each;
    g_hash_table_iter_init(&each, ids);
    for (gpointer name; g_hash_table_iter_next(&each, &name, NULL);) {
        g_autofree char *loose = scg_text_loosen(name);
        const char *other = g_hash_table_lookup(seen, loose);
        if (other != NULL)
            return scg_fail(error, SCG_ERROR_INVALID,
                            "%s: \"%s\" and \"%s\" may be one scholar, or two; spell one alike "
                            "throughout, or rename the other",
                            path, other, (char *)name);
        g_hash_table_insert(seen, g_steal_pointer(&loose), name);
    }
    return true;
}

static GArray *rate(const ScgTable *table, const char *path, bool printed, GError **error)
{
    g_autoptr(GHashTable) ids = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(ScgTally) tally = scg_tally_new();
    Results results = {.table = table,
                       .winner_column = scg_table_column(table, "winner"),
                       .loser_column = scg_table_column(table, "loser"),
                       .payoff_column = scg_table_column(table, "payoff"),
                       .ids = ids,
                       .tally = tally};
    for (size_t row = 0; row < scg_table_row_count(table); row++) {
        if (!add_row(&results, row, error)) {
            g_prefix_error(error, "%s: line %zu: ", path, scg_table_line(table, row));
            return NULL;
        }
    }
    if (!check_names(ids, path, error))
        return NULL;
    scg_note("Read %zu results of %u scholars%s.", scg_table_row_count(table),
             g_hash_table_size(ids),
             results.payoff_column < 0 ? "; with no payoff column, each is worth 1" : "");
    if (printed)
        scg_tally_solve_printed(tally);
    else
        scg_tally_solve(tally);

    GArray *standings = scg_standings_new();
    GHashTableIter each;
    g_hash_table_iter_init(&each, ids);
    for (gpointer name, id; g_hash_table_iter_next(&each, &name, &id);) {
        ScgStanding standing = scg_tally_standing(tally, GPOINTER_TO_INT(id));
        standing.name = g_strdup(name);
        g_array_append_val(standings, standing);
    }
    return standings;
}

/* A table of results has no verdicts. Free it with g_strfreev. */
static char **list_methods(void)
{
    g_autoptr(GStrvBuilder) methods = g_strv_builder_new();
    for (const ScgRanking *const *each = SCG_RANKINGS; *each != NULL; each++)
        if (!(*each)->reads_verdicts)
            g_strv_builder_add(methods, (*each)->name);
    g_strv_builder_add(methods, "printed");
    return g_strv_builder_end(methods);
}

static bool run(ScgCli *cli, GError **error)
{
    g_auto(GStrv) methods = list_methods();
    g_autofree char *choices = g_strjoinv("|", methods);
    g_autofree char *method = NULL;
    const GOptionEntry options[] = {
        {"method", 0, 0, G_OPTION_ARG_FILENAME, &method,
         "Default: strength. `printed` is the paper's recurrence as printed", choices},
        G_OPTION_ENTRY_NULL};
    if (!scg_cli_parse(cli, options, 1, 1, error))
        return false;
    if (method != NULL && !g_strv_contains((const char *const *)methods, method))
        return scg_fail(error, SCG_ERROR_USAGE, "there is no method \"%s\"; use one of %s", method,
                        choices);

    const char *path = cli->arguments[0];
    g_autoptr(ScgTable) table = read_table(path, error);
    g_autoptr(GArray) standings =
        table == NULL ? NULL : rate(table, path, g_strcmp0(method, "printed") == 0, error);
    if (standings == NULL)
        return false;
    const ScgRanking *by = scg_ranking_of_games(method);
    scg_standings_rank(standings, by);
    g_autoptr(json_t) leaderboard = scg_leaderboard_json(standings, by, 0, standings->len);
    if (cli->json)
        scg_say_json(leaderboard);
    else
        scg_print_standings(leaderboard);
    return true;
}

const ScgCommand scg_command_rank = {
    .name = "rank",
    .arguments = "FILE.csv",
    .summary = "Rank scholars from a table with columns winner, loser and, optionally, payoff",
    .example = "scg rank results.csv\nscg rank results.csv --method faults --json",
    .group = SCG_GROUP_OFFLINE,
    .run = run,
};
