#include "cli/client/settlings.h"

#include "cli/client/fields.h"
#include "cli/client/tournament.h"
#include "cli/output/claim_words.h"
#include "cli/output/output.h"

enum { MOST_SHOWN = 20 };

void scg_wait_options_clear(ScgWaitOptions *options)
{
    g_free(options->timeout);
}

char *scg_settling_words(const json_t *settling)
{
    const char *state = scg_text_at(settling, "state");
    const char *truth = scg_true_at(settling, "truth") ? "true" : "false";
    if (g_str_equal(state, "running"))
        return g_strdup(scg_true_at(settling, "disputes") ? "disputed; the rest are being met"
                                                          : "being played");
    if (g_str_equal(state, "proved"))
        return g_strdup_printf("proved %s", truth);
    if (!g_str_equal(state, "settled"))
        return g_strdup_printf("%s: %s", state, scg_text_at(settling, "reason"));
    GString *words = g_string_new(NULL);
    if (scg_json_string(settling, "challenger") != NULL)
        g_string_printf(words, "overturned by %s, and settled %s",
                        scg_text_at(settling, "challenger"), truth);
    else
        g_string_printf(words, "settled %s among %lld scholars", truth,
                        scg_int_at(settling, "scholars"));
    if (scg_int_at(settling, "absent") > 0)
        g_string_append_printf(words, " (%lld absent)", scg_int_at(settling, "absent"));
    return g_string_free(words, false);
}

/* What is left undecided comes first, since it is what the owner has to act on. */
static void print_settlings(ScgClient *client, const char *lab, const json_t *settlings)
{
    g_autoptr(ScgClaimWords) words = scg_claim_words_new(client);
    g_autoptr(ScgTextTable) table =
        scg_text_table_new((const char *const[]){"id", "claim", "outcome", NULL});
    size_t shown = 0;
    for (int decided = false; decided <= true; decided++) {
        for (size_t i = 0; i < json_array_size(settlings) && shown < MOST_SHOWN; i++) {
            const json_t *settling = json_array_get(settlings, i);
            if (json_is_boolean(json_object_get(settling, "truth")) != decided)
                continue;
            const json_t *claim = json_object_get(settling, "claim");
            g_autofree char *name = scg_claim_in_words(words, lab, claim);
            g_autofree char *outcome = scg_settling_words(settling);
            scg_text_table_add(table, "%.8s", scg_text_at(claim, "id"));
            scg_text_table_add(table, "%s", name);
            scg_text_table_add(table, "%s", outcome);
            shown++;
        }
    }
    if (shown > 0)
        scg_text_table_print(table);
    if (shown < json_array_size(settlings))
        scg_say("%zu more: scg beliefs %s", json_array_size(settlings) - shown, lab);
}

void scg_note_unsettled(ScgClient *client, const char *lab)
{
    g_autoptr(json_t) left = scg_client_get(client, SCG_PATH("/labs/{}/unsettled", lab), NULL);
    json_int_t count = scg_int_at(left, "unsettled");
    if (count > 0)
        scg_note("%lld played claim%s left unsettled. The lab's owner can settle %s: scg settle %s",
                 count, count == 1 ? " is" : "s are", count == 1 ? "it" : "them", lab);
}

void scg_report_settlings(const ScgCli *cli, ScgClient *client, const json_t *tournament)
{
    const char *lab = scg_text_at(tournament, "lab");
    if (!json_is_object(json_object_get(tournament, "settlings"))) {
        if (scg_json_string(tournament, "ended_at") != NULL)
            scg_note_unsettled(client, lab);
        return;
    }
    if (cli->json)
        return;
    g_autofree char *id = g_strdup_printf("%lld", scg_int_at(tournament, "id"));
    g_autoptr(json_t) settlings =
        scg_client_list(client, SCG_PATH("/tournaments/{}/settlings", id), "settlings", NULL);
    print_settlings(client, lab, settlings);
}

void scg_note_defences(ScgClient *client)
{
    g_autoptr(json_t) page = scg_client_get(client, SCG_PATH("/defences"), NULL);
    const json_t *defences = json_object_get(page, "defences");
    for (size_t i = 0; i < MIN(json_array_size(defences), MOST_SHOWN); i++) {
        const json_t *defence = json_array_get(defences, i);
        const char *lab = scg_text_at(defence, "lab"), *own = scg_text_at(defence, "scholar");
        const char *claim = scg_text_at(json_object_get(defence, "claim"), "id");
        if (scg_true_at(defence, "called"))
            scg_note("%s challenges claim %.8s of %s. %s is called to defend it, and has 7 days to "
                     "come.",
                     scg_text_at(defence, "challenger"), claim, lab, own);
        else
            scg_note(
                "%s challenges claim %.8s of %s. %s may step in: scg challenge %s %.8s --name %s",
                scg_text_at(defence, "challenger"), claim, lab, own, lab, claim, own);
    }
}

bool scg_run_settling(ScgCli *cli, ScgClient *client, ScgPath path, json_t *body,
                      const ScgWaitOptions *options, GError **error)
{
    gint64 timeout_us = 0;
    if (!scg_read_timeout(options->timeout, &timeout_us, error))
        return false;
    if (options->no_wait && (options->wait || options->timeout != NULL))
        return scg_fail(error, SCG_ERROR_USAGE, "--no-wait goes with neither --wait nor --timeout");
    g_autofree char *key = g_uuid_string_random();
    json_object_set_new(body, "key", json_string(key));
    g_autoptr(json_t) started = scg_client_send(client, "POST", path, body, error);
    if (started == NULL)
        return false;
    bool outsiders = scg_int_at(started, "outsiders") > 0;
    bool waits = options->wait || options->timeout != NULL || !(options->no_wait || outsiders);
    if (!waits && outsiders && !cli->json)
        scg_note("People or remote avatars take part, so it may take a while. People play in the "
                 "web app, or with `scg play --online LAB`.");
    return scg_follow_tournament(cli, client, started, waits, timeout_us, error);
}
