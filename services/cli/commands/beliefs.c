#include "cli/client/fields.h"
#include "cli/client/stored.h"
#include "cli/command.h"
#include "cli/output/claim_words.h"
#include "cli/output/derived_verdict.h"
#include "cli/output/output.h"
#include "cli/output/status_words.h"
#include "cli/output/sweep_plot.h"

enum { BAR_WIDTH = 10 };
/* A plot draws on more claims than the table shows. */
enum { SHOWN_CLAIMS = 25 };
#define FETCHED_CLAIMS "1000"

typedef struct {
    const json_t *belief;
    int tier;
    char *words;
} Row;

static int tier_of(const char *status)
{
    if (g_str_has_suffix(status, "-true"))
        return 0;
    if (g_str_equal(status, "disputed"))
        return 1;
    return g_str_equal(status, "open") ? 3 : 2;
}

/* Within a tier, n = 9 comes before n = 10. */
static int compare_rows(const void *a, const void *b)
{
    const Row *first = a;
    const Row *second = b;
    return first->tier != second->tier ? first->tier - second->tier
                                       : strverscmp(first->words, second->words);
}

static void add_row(ScgTextTable *table, const Row *row)
{
    const json_t *belief = json_object_get(row->belief, "belief");
    g_autofree char *bar = scg_bar(json_number_value(belief), BAR_WIDTH);
    scg_text_table_add(table, "%.8s", scg_text_at(json_object_get(row->belief, "claim"), "id"));
    g_autofree char *status = scg_status_words(row->belief);
    const char *implied_by = scg_json_string(row->belief, "implied_by");
    if (implied_by == NULL)
        scg_text_table_add(table, "%s", status);
    else if (g_str_equal(scg_text_at(row->belief, "grounds"), "proof"))
        scg_text_table_add(table, "%s by %.8s", status, implied_by);
    else
        scg_text_table_add(table, "%s (derived true)", status);
    if (json_is_number(belief))
        scg_text_table_add(table, "%s %.2f", bar, json_number_value(belief));
    else
        scg_text_table_add(table, "no evidence");
    scg_text_table_add(table, "%lld", scg_int_at(row->belief, "games"));
    const json_t *verdict = json_object_get(row->belief, "derived_verdict");
    g_autofree char *derived = json_is_object(verdict) ? scg_derived_verdict_words(verdict) : NULL;
    if (derived == NULL)
        scg_text_table_add(table, "%s", row->words);
    else
        scg_text_table_add(table, "%s  derived %s", row->words, derived);
}

static void print_beliefs(ScgClient *client, const char *lab, const json_t *beliefs, size_t most)
{
    size_t count = MIN(most, json_array_size(beliefs));
    if (count == 0) {
        scg_say("No claim of %s has been played. Try: scg tournament start %s --wait", lab, lab);
        return;
    }
    g_autoptr(ScgClaimWords) words = scg_claim_words_new(client);
    g_autofree Row *rows = g_new(Row, count);
    for (size_t i = 0; i < count; i++) {
        const json_t *belief = json_array_get(beliefs, i);
        rows[i] = (Row){belief, tier_of(scg_text_at(belief, "status")),
                        scg_claim_in_words(words, lab, json_object_get(belief, "claim"))};
    }
    qsort(rows, count, sizeof *rows, compare_rows);
    g_autoptr(ScgTextTable) table = scg_text_table_new(
        (const char *const[]){"id", "status", "belief", ">games", "claim", NULL});
    for (size_t i = 0; i < count; i++) {
        add_row(table, &rows[i]);
        g_free(rows[i].words);
    }
    scg_text_table_print(table);
    if (count < json_array_size(beliefs))
        scg_say("These are the %zu most telling claims; --all lists every one.", count);
    scg_plot_sweep(words, lab, beliefs);
}

static bool print_most_telling(ScgClient *client, const char *lab, GError **error)
{
    g_autoptr(json_t) page = scg_client_get(
        client, SCG_PATH("/labs/{}/beliefs?order=telling&limit={}", lab, FETCHED_CLAIMS), error);
    if (page == NULL)
        return false;
    print_beliefs(client, lab, json_object_get(page, "claims"), SHOWN_CLAIMS);
    return true;
}

static bool run(ScgCli *cli, GError **error)
{
    gboolean all = false;
    const GOptionEntry options[] = {{"all", 0, 0, G_OPTION_ARG_NONE, &all,
                                     "List every claim, with those that nobody has played", NULL},
                                    G_OPTION_ENTRY_NULL};
    if (!scg_cli_parse(cli, options, 1, 1, error))
        return false;
    const char *lab = cli->arguments[0];
    g_autoptr(ScgClient) client = scg_client_for_lab(lab, error);
    if (client == NULL)
        return false;
    if (!cli->json && !all)
        return print_most_telling(client, lab, error);
    g_autoptr(json_t) beliefs = scg_client_list(
        client, SCG_PATH("/labs/{}/beliefs?limit=5000&unplayed={}", lab, all ? "true" : "false"),
        "claims", error);
    if (beliefs == NULL)
        return false;
    if (cli->json)
        scg_say_list("claims", beliefs);
    else
        print_beliefs(client, lab, beliefs, G_MAXSIZE);
    return true;
}

const ScgCommand scg_command_beliefs = {
    .name = "beliefs",
    .arguments = "LAB",
    .summary = "Show what the crowd believes of a lab's claims",
    .example = "scg beliefs min-basis",
    .group = SCG_GROUP_ONLINE,
    .run = run,
};
