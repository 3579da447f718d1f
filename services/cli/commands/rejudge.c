#include "cli/client/catch_up.h"
#include "cli/client/fields.h"
#include "cli/client/settlings.h"
#include "cli/client/stored.h"
#include "cli/client/tournament.h"
#include "cli/output/output.h"

enum { SHOWN_CHANGES = 20, LISTED_CHANGES = 10000 };

typedef struct {
    json_int_t games;
    json_int_t changed;
    json_int_t made_void;
    json_t *changes; /* the first LISTED_CHANGES */
} Totals;

static void add_page(Totals *totals, const json_t *page)
{
    const json_t *changes = json_object_get(page, "changes");
    totals->games += scg_int_at(page, "games");
    for (size_t i = 0; i < json_array_size(changes); i++) {
        json_t *change = json_array_get(changes, i);
        totals->made_void +=
            g_str_equal(scg_text_at(json_object_get(change, "after"), "ended"), "void");
        if (totals->changed++ < LISTED_CHANGES)
            json_array_append(totals->changes, change);
    }
}

static bool rejudge(ScgClient *client, const char *lab, bool apply, Totals *totals, GError **error)
{
    g_autoptr(json_t) head = scg_client_get(client, SCG_PATH("/labs/{}/progress", lab), error);
    if (head == NULL)
        return false;
    double last_game = (double)MAX(1, scg_int_at(head, "last_game"));
    ScgProgress progress = {0};
    json_int_t cursor = 0;
    do {
        g_autoptr(json_t) body = json_pack("{sI sb}", "cursor", cursor, "apply", apply);
        g_autoptr(json_t) page =
            scg_client_send(client, "POST", SCG_PATH("/labs/{}/rejudgings", lab), body, error);
        if (page == NULL) {
            if (apply && totals->games > 0)
                scg_note("%lld games are done; run this again for the rest.", totals->games);
            return false;
        }
        add_page(totals, page);
        cursor = scg_int_at(page, "next");
        if (cursor != 0)
            scg_progress_show(&progress, MIN(1, (double)cursor / last_game), "%lld games",
                              totals->games);
    } while (cursor != 0);
    if (totals->games > 0)
        scg_progress_end(&progress, 1, "%lld games", totals->games);
    return true;
}

static void add_verdict(ScgTextTable *table, const json_t *verdict)
{
    const char *winner = scg_json_string(verdict, "winner");
    double margin = json_number_value(json_object_get(verdict, "margin"));
    if (winner == NULL)
        scg_text_table_add(table, "%s", scg_text_at(verdict, "ended"));
    else if (margin != 1)
        scg_text_table_add(table, "%s wins by %g", winner, margin);
    else
        scg_text_table_add(table, "%s wins (%s)", winner, scg_text_at(verdict, "ended"));
}

static void print_changes(const Totals *totals)
{
    g_autoptr(ScgTextTable) table =
        scg_text_table_new((const char *const[]){">game", "before", "after", "why", NULL});
    for (size_t i = 0; i < MIN(json_array_size(totals->changes), SHOWN_CHANGES); i++) {
        const json_t *change = json_array_get(totals->changes, i);
        scg_text_table_add(table, "%lld", scg_int_at(change, "game"));
        add_verdict(table, json_object_get(change, "before"));
        add_verdict(table, json_object_get(change, "after"));
        scg_text_table_add(table, "%s", scg_text_at(json_object_get(change, "after"), "reason"));
    }
    scg_text_table_print(table);
    if (totals->changed > SHOWN_CHANGES)
        scg_say("...and %lld more.", totals->changed - SHOWN_CHANGES);
}

static void print_totals(const Totals *totals, const char *lab, bool apply)
{
    if (totals->games == 0) {
        scg_say("Every game of %s has been judged by its present meaning.", lab);
        return;
    }
    if (totals->changed > 0)
        print_changes(totals);
    scg_say("Of %lld game%s, %lld %s, %lld of them to void.", totals->games,
            scg_plural(totals->games), totals->changed, apply ? "changed" : "would change",
            totals->made_void);
    if (!apply)
        scg_say("Nothing is stored yet. To make them count: scg rejudge %s --apply", lab);
}

static bool run(ScgCli *cli, GError **error)
{
    gboolean apply = false;
    g_autofree char *timeout = NULL;
    const GOptionEntry entries[] = {{"apply", 0, 0, G_OPTION_ARG_NONE, &apply,
                                     "Store the results, and not only show them", NULL},
                                    SCG_CATCH_UP_OPTION(timeout),
                                    G_OPTION_ENTRY_NULL};
    gint64 timeout_us = -1;
    if (!scg_cli_parse(cli, entries, 1, 1, error) || !scg_read_timeout(timeout, &timeout_us, error))
        return false;
    const char *lab = cli->arguments[0];
    g_autoptr(ScgClient) client = scg_client_for_lab(lab, error);
    g_autoptr(json_t) changes = json_array();
    Totals totals = {.changes = changes};
    if (client == NULL || !rejudge(client, lab, apply, &totals, error))
        return false;
    if (apply)
        scg_wait_until_caught_up(client, lab, timeout_us);
    g_autoptr(json_t) report =
        json_pack("{sb sI sI sI sO}", "applied", apply, "games", totals.games, "changed",
                  totals.changed, "made_void", totals.made_void, "changes", changes);
    if (cli->json)
        scg_say_json(report);
    else
        print_totals(&totals, lab, apply);
    if (apply)
        scg_note_unsettled(client, lab);
    return true;
}

const ScgCommand scg_command_rejudge = {
    .name = "rejudge",
    .arguments = "LAB",
    .summary = "Replay the games from before a lab's meaning changed, and show what changes",
    .example = "scg rejudge my-lab\nscg rejudge my-lab --apply",
    .group = SCG_GROUP_ONLINE,
    .run = run,
};
