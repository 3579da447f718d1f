#include "cli/command.h"
#include "cli/online/claim_words.h"
#include "cli/online/fields.h"
#include "cli/online/stored.h"
#include "cli/output.h"

enum { WITNESS_WIDTH = 200 };

static void print_record(ScgClaimWords *words, const char *lab, const json_t *record)
{
    g_autofree char *claim = scg_claim_in_words(words, lab, json_object_get(record, "claim"));
    scg_say("%s  best known, %s", claim, scg_text_at(record, "status"));
    const json_t *witness = json_object_get(record, "witness");
    if (!json_is_array(witness)) {
        scg_say("  Its finder and witness are shown when their tournament ends.");
        return;
    }
    scg_say("  found by %s at %.19s UTC, in game %lld", scg_text_at(record, "finder"),
            scg_text_at(record, "found_at"), scg_int_at(record, "game"));
    for (size_t i = 0; i < json_array_size(witness); i++) {
        const json_t *move = json_array_get(witness, i);
        g_autofree char *value = scg_json_text(json_object_get(move, "value"));
        g_autofree char *shown =
            g_utf8_substring(value, 0, MIN(WITNESS_WIDTH, g_utf8_strlen(value, -1)));
        scg_say("  %s = %s%s", scg_text_at(move, "point"), shown,
                strlen(shown) < strlen(value) ? "… (--json has it all)" : "");
    }
}

/* A witness is what people come for, so a large one is fetched. */
static bool fill_witnesses(ScgClient *client, json_t *records, GError **error)
{
    for (size_t i = 0; i < json_array_size(records); i++) {
        json_t *witness = json_object_get(json_array_get(records, i), "witness");
        for (size_t k = 0; k < json_array_size(witness); k++) {
            json_t *move = json_array_get(witness, k);
            json_t *value = scg_fetch_value(client, json_object_get(move, "value"), error);
            if (value == NULL)
                return false;
            json_object_set_new(move, "value", value);
        }
    }
    return true;
}

static bool run(ScgCli *cli, GError **error)
{
    if (!scg_cli_parse(cli, NULL, 1, 1, error))
        return false;
    const char *lab = cli->arguments[0];
    g_autoptr(ScgClient) client = scg_client_for_lab(lab, error);
    g_autoptr(json_t) records =
        client == NULL
            ? NULL
            : scg_client_list(client, SCG_PATH("/labs/{}/records", lab), "records", error);
    if (records == NULL || !fill_witnesses(client, records, error))
        return false;
    if (cli->json) {
        scg_say_list("records", records);
        return true;
    }
    g_autoptr(ScgClaimWords) words = scg_claim_words_new(client);
    for (size_t i = 0; i < json_array_size(records); i++)
        print_record(words, lab, json_array_get(records, i));
    if (json_array_size(records) == 0)
        scg_say("%s has no records: they are the strongest claims held true in a family with "
                "`stronger`.",
                lab);
    return true;
}

const ScgCommand scg_command_records = {
    .name = "records",
    .arguments = "LAB",
    .summary = "Show the best known claims, with their witnesses and finders",
    .example = "scg records max-cut",
    .group = SCG_GROUP_ONLINE,
    .run = run,
};
