#include "cli/command.h"
#include "cli/online/fields.h"
#include "cli/online/stored.h"
#include "cli/output.h"
#include "cli/standings.h"
#include "formats/table.h"

#include <stdio.h>

static void append_cell(GString *out, const json_t *cell)
{
    if (json_is_string(cell))
        scg_csv_append_field(out, json_string_value(cell));
    else if (json_is_integer(cell))
        g_string_append_printf(out, "%lld", json_integer_value(cell));
    else if (json_is_real(cell))
        g_string_append_printf(out, "%.10g", json_real_value(cell));
    else if (json_is_boolean(cell))
        g_string_append(out, json_is_true(cell) ? "true" : "false");
}

static void print_csv(const json_t *scholars)
{
    static const char *const columns[] = {"name",        "rank",   "strength", "faults",
                                          "encounters",  "passed", "forfeits", "payoff",
                                          "provisional", "group",  NULL};
    g_autofree char *heading = g_strjoinv(",", (char **)columns);
    g_autoptr(GString) out = g_string_new(heading);
    for (size_t row = 0; row < json_array_size(scholars); row++) {
        for (const char *const *column = columns; *column != NULL; column++) {
            g_string_append_c(out, column == columns ? '\n' : ',');
            append_cell(out, json_object_get(json_array_get(scholars, row), *column));
        }
    }
    puts(out->str);
}

static bool run(ScgCli *cli, GError **error)
{
    g_autofree char *tournament = NULL;
    gboolean csv = false;
    const GOptionEntry options[] = {
        SCG_TOURNAMENT_OPTION(tournament),
        {"csv", 0, 0, G_OPTION_ARG_NONE, &csv, "Print CSV, for a spreadsheet", NULL},
        G_OPTION_ENTRY_NULL};
    if (!scg_cli_parse(cli, options, 1, 1, error) ||
        !scg_check_id("--tournament", tournament, error))
        return false;
    if (csv && cli->json)
        return scg_fail(error, SCG_ERROR_USAGE, "give --csv or --json, not both");
    const char *lab = cli->arguments[0];
    g_autoptr(ScgClient) client = scg_client_for_lab(lab, error);
    if (client == NULL)
        return false;
    g_autoptr(json_t) board = scg_client_get(
        client, SCG_PATH("/labs/{}/leaderboard?tournament={}", lab, tournament), error);
    if (board == NULL)
        return false;
    if (cli->json)
        scg_say_json(board);
    else if (csv)
        print_csv(json_object_get(board, "scholars"));
    else
        scg_print_standings(board);
    return true;
}

const ScgCommand scg_command_leaderboard = {
    .name = "leaderboard",
    .arguments = "LAB",
    .summary = "Rank a lab's scholars",
    .example =
        "scg leaderboard min-basis\nscg leaderboard min-basis --tournament 1 --csv > grades.csv",
    .group = SCG_GROUP_ONLINE,
    .run = run,
};
