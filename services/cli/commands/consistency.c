#include "cli/client/fields.h"
#include "cli/client/stored.h"
#include "cli/command.h"
#include "cli/output/claim_words.h"
#include "cli/output/conflicts.h"
#include "cli/output/output.h"
#include "cli/output/status_words.h"

enum { SHOWN_PAIRS = 12, EXIT_PROBLEM = 3, WAIT_S = 30, PAUSE_US = 100000 };

/* The worst come first. */
typedef enum { REFUTED, CONFLICT, FAILED, PENDING, CONSISTENT, STATUS_COUNT } Status;
static const char *const STATUSES[] = {"refuted", "conflict", "failed", "pending", "consistent"};

static Status status_of(const json_t *pair)
{
    Status status = REFUTED;
    while (status < CONSISTENT && !g_str_equal(STATUSES[status], scg_text_at(pair, "status")))
        status++;
    return status;
}

/* Of equal pairs, those about a claim that is held true tell most. */
static int weight_of(const json_t *pair)
{
    return 2 * (int)status_of(pair) +
           !g_str_has_suffix(scg_text_at(pair, "source_status"), "-true");
}

static int compare_pairs(const void *a, const void *b)
{
    return weight_of(*(const json_t *const *)a) - weight_of(*(const json_t *const *)b);
}

/* `side` is "source" or "target". */
static void add_side(ScgTextTable *table, ScgClaimWords *words, const json_t *pair,
                     const char *side)
{
    const char *lab = json_string_value(scg_pair_member(pair, side, "lab"));
    const json_t *claim = json_object_get(pair, side);
    g_autofree char *text = json_is_object(claim)
                                ? scg_claim_in_words(words, lab, claim)
                                : g_strconcat("no image: ", scg_text_at(pair, "error"), NULL);
    g_autoptr(json_t) held = json_pack("{sO? sO?}", "status", scg_pair_member(pair, side, "status"),
                                       "grounds", scg_pair_member(pair, side, "grounds"));
    g_autofree char *status = scg_status_words(held);
    scg_text_table_add(table, "%s", lab != NULL ? lab : "");
    scg_text_table_add(table, "%s", status);
    scg_text_table_add(table, "%s", text);
}

static void print_pairs(ScgClient *client, const json_t *pairs, bool all)
{
    g_autoptr(GPtrArray) sorted = g_ptr_array_new();
    for (size_t i = 0; i < json_array_size(pairs); i++)
        g_ptr_array_add(sorted, json_array_get(pairs, i));
    g_ptr_array_sort(sorted, compare_pairs);
    g_autoptr(ScgClaimWords) words = scg_claim_words_new(client);
    g_autoptr(ScgTextTable) table = scg_text_table_new(
        (const char *const[]){"pair", "lab", "verdict", "claim, and its image below", NULL});
    guint shown = all ? sorted->len : MIN(sorted->len, SHOWN_PAIRS);
    for (guint i = 0; i < shown; i++) {
        scg_text_table_add(table, "%s", scg_text_at(sorted->pdata[i], "status"));
        add_side(table, words, sorted->pdata[i], "source");
        scg_text_table_add(table, "%s", "");
        add_side(table, words, sorted->pdata[i], "target");
    }
    scg_text_table_print(table);
    if (shown < sorted->len)
        scg_say("... and %u more; --all lists every pair.", sorted->len - shown);
    for (guint i = 0; i < shown; i++)
        scg_explain_conflict(words, sorted->pdata[i]);
    scg_report_lifts(words, pairs, all ? G_MAXUINT : SHOWN_PAIRS);
}

static void print_summary(const gint64 *counts)
{
    g_autoptr(GString) line = g_string_new(NULL);
    for (Status status = 0; status < STATUS_COUNT; status++)
        if (counts[status] > 0)
            g_string_append_printf(line, "%s%" G_GINT64_FORMAT " %s", line->len > 0 ? ", " : "",
                                   counts[status], STATUSES[status]);
    scg_say("\nPairs: %s.", line->str);
}

/* Says on stderr what is wrong, if anything is. */
static bool passes(const json_t *reductions, const gint64 *counts, gint64 max_pending)
{
    gint64 broken = counts[REFUTED] + counts[CONFLICT] + counts[FAILED];
    if (broken > 0)
        scg_note("The check fails: %" G_GINT64_FORMAT " refuted, in conflict or failed.", broken);
    for (size_t i = 0; i < json_array_size(reductions); i++) {
        const json_t *reduction = json_array_get(reductions, i);
        if (!scg_true_at(reduction, "broken"))
            continue;
        broken++;
        scg_note("The check fails on %s: %s.", scg_text_at(reduction, "name"),
                 scg_text_at(reduction, "stopped"));
    }
    if (counts[PENDING] > max_pending)
        scg_note("The check fails: %" G_GINT64_FORMAT " pending, and %" G_GINT64_FORMAT
                 " are allowed.",
                 counts[PENDING], max_pending);
    return broken == 0 && counts[PENDING] <= max_pending;
}

/* A check of a lab that has no reduction would pass for ever. */
static bool check_is_metalab(ScgClient *client, const char *name, GError **error)
{
    g_autoptr(json_t) lab = scg_client_get(client, SCG_PATH("/labs/{}", name), error);
    if (lab == NULL)
        return false;
    const json_t *families = json_object_get(lab, "families");
    for (size_t i = 0; i < json_array_size(families); i++)
        if (g_str_equal(scg_text_at(json_array_get(families, i), "kind"), "reduction"))
            return true;
    return scg_fail(error, SCG_ERROR_INVALID,
                    "%s has no reduction, so it is no meta-lab; give no name to see every meta-lab",
                    name);
}

static json_t *fetch_pairs(ScgClient *client, const char *metalab, GError **error)
{
    if (metalab == NULL)
        return scg_client_list(client, SCG_PATH("/pairs"), "pairs", error);
    return scg_client_list(client, SCG_PATH("/labs/{}/pairs", metalab), "pairs", error);
}

static bool is_working(const json_t *reply)
{
    const json_t *reductions = json_object_get(reply, "reductions");
    for (size_t i = 0; i < json_array_size(reductions); i++)
        if (scg_true_at(json_array_get(reductions, i), "working"))
            return true;
    return false;
}

/* Lifts and searches follow a tournament's end, and a check straight after it must see them. */
static json_t *await_reductions(ScgClient *client, const char *metalab, GError **error)
{
    gint64 start = g_get_monotonic_time();
    ScgProgress progress = {0};
    for (;; g_usleep(PAUSE_US)) {
        json_t *reply = scg_client_get(client, SCG_PATH("/reductions?lab={}", metalab), error);
        double waited = (double)(g_get_monotonic_time() - start) / G_USEC_PER_SEC;
        if (!is_working(reply) || waited >= WAIT_S) {
            if (progress.shown_at != 0)
                scg_progress_end(&progress, 1, "%s",
                                 is_working(reply) ? "lifts or searches are still under way"
                                                   : "lifts and searches are done");
            return reply;
        }
        json_decref(reply);
        if (waited > 1)
            scg_progress_show(&progress, waited / WAIT_S, "of the wait for lifts and searches");
    }
}

static bool run(ScgCli *cli, GError **error)
{
    gboolean all = false;
    gboolean check = false;
    g_autofree char *max_pending_text = NULL;
    const GOptionEntry options[] = {
        {"all", 0, 0, G_OPTION_ARG_NONE, &all, "List every pair, however many", NULL},
        {"check", 0, 0, G_OPTION_ARG_NONE, &check,
         "Exit with 3 if a pair or a reduction has something wrong", NULL},
        {"max-pending", 0, 0, G_OPTION_ARG_FILENAME, &max_pending_text,
         "With --check, also if more pairs than this are pending", "N"},
        G_OPTION_ENTRY_NULL};
    gint64 max_pending = G_MAXINT64;
    if (!scg_cli_parse(cli, options, 0, 1, error) ||
        !scg_cli_number("--max-pending", max_pending_text, 0, G_MAXINT32, &max_pending, error))
        return false;
    if (max_pending_text != NULL && !check)
        return scg_fail(error, SCG_ERROR_USAGE, "--max-pending is part of the check; add --check");
    const char *metalab = cli->arguments[0];
    g_autoptr(ScgClient) client = scg_client_for_lab(metalab, error);
    if (client == NULL || (metalab != NULL && !check_is_metalab(client, metalab, error)))
        return false;
    g_autoptr(json_t) reply = await_reductions(client, metalab, error);
    g_autoptr(json_t) pairs = reply != NULL ? fetch_pairs(client, metalab, error) : NULL;
    if (pairs == NULL)
        return false;

    const json_t *reductions = json_object_get(reply, "reductions");
    gint64 counts[STATUS_COUNT] = {0};
    for (size_t i = 0; i < json_array_size(pairs); i++)
        counts[status_of(json_array_get(pairs, i))]++;
    if (cli->json) {
        json_object_set(reply, "pairs", pairs);
        scg_say_json(reply);
    } else {
        if (json_array_size(pairs) == 0) {
            scg_say("There are no pairs yet: a meta-lab makes one for each source claim that is "
                    "played.");
        } else {
            print_pairs(client, pairs, all);
            print_summary(counts);
        }
        for (size_t i = 0; i < json_array_size(reductions); i++)
            scg_explain_reduction(json_array_get(reductions, i));
        scg_advise_play(client, pairs);
    }
    if (check && !passes(reductions, counts, max_pending))
        cli->exit_code = EXIT_PROBLEM;
    return true;
}

const ScgCommand scg_command_consistency = {
    .name = "consistency",
    .arguments = "[METALAB]",
    .summary = "Compare the verdicts of labs that a meta-lab links",
    .example = "scg consistency basis-to-sources\nscg consistency --check --max-pending 100",
    .group = SCG_GROUP_ONLINE,
    .run = run,
};
