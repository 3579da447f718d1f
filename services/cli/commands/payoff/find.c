#include "cli/command.h"
#include "cli/output/output.h"
#include "lang/payoffs.h"

/* Five values make 390,625 tables. */
enum { MAX_VALUES = 5, MAX_BOUND = 1000 };

static bool read_range(const char *text, gint64 *least, gint64 *most, GError **error)
{
    g_auto(GStrv) ends = g_strsplit(text, "..", 2);
    if (g_strv_length(ends) != 2)
        return scg_fail(error, SCG_ERROR_USAGE, "\"%s\" is not a range like -1..1", text);
    return scg_cli_number("the range's start", ends[0], -MAX_BOUND, MAX_BOUND, least, error) &&
           scg_cli_number("the range's end", ends[1], *least, *least + MAX_VALUES - 1, most, error);
}

/* Counts like an odometer. False after the last table. */
static bool advance(ScgBinaryPayoffs *payoffs, double least, double most)
{
    for (size_t i = SCG_PAYOFF_COUNT; i-- > 0;) {
        if (++payoffs->of[i] <= most)
            return true;
        payoffs->of[i] = least;
    }
    return false;
}

static json_t *good_tables(double least, double most)
{
    ScgBinaryPayoffs payoffs;
    for (size_t i = 0; i < SCG_PAYOFF_COUNT; i++)
        payoffs.of[i] = least;
    json_t *tables = json_array();
    do {
        if (scg_payoffs_are_good(&payoffs, NULL))
            json_array_append_new(tables, scg_payoffs_json(&payoffs));
    } while (advance(&payoffs, least, most));
    return tables;
}

static void print_tables(const json_t *tables)
{
    const char *const *names = scg_payoff_names();
    g_autoptr(ScgTextTable) text = scg_text_table_new(names);
    for (size_t row = 0; row < json_array_size(tables); row++) {
        const json_t *table = json_array_get(tables, row);
        for (size_t i = 0; i < SCG_PAYOFF_COUNT; i++)
            scg_text_table_add(text, "%4g", json_number_value(json_object_get(table, names[i])));
    }
    scg_text_table_print(text);
    scg_say("%zu tables are fair, sound and competitive.", json_array_size(tables));
}

static bool run(ScgCli *cli, GError **error)
{
    /* A range that starts with a minus sign would be taken for an option: a space shields it. */
    for (char **word = cli->arguments + 1; *word != NULL; word++) {
        if ((*word)[0] == '-' && g_ascii_isdigit((*word)[1])) {
            g_autofree char *range = *word;
            *word = g_strconcat(" ", range, NULL);
        }
    }
    gint64 least = 0;
    gint64 most = 0;
    if (!scg_cli_parse(cli, NULL, 1, 1, error) ||
        !read_range(g_strchug(cli->arguments[0]), &least, &most, error))
        return false;
    g_autoptr(json_t) found =
        json_pack("{s:o}", "tables", good_tables((double)least, (double)most));
    if (cli->json)
        scg_say_json(found);
    else
        print_tables(json_object_get(found, "tables"));
    return true;
}

const ScgCommand scg_command_payoff_find = {
    .name = "payoff find",
    .arguments = "LEAST..MOST",
    .summary = "List the binary game's good payoff tables over a range of whole numbers",
    .example = "scg payoff find -1..1",
    .group = SCG_GROUP_OFFLINE,
    .run = run,
};
