#include "cli/client/catch_up.h"
#include "cli/client/fields.h"
#include "cli/client/stored.h"
#include "cli/client/tournament.h"
#include "cli/input/params.h"
#include "cli/output/output.h"
#include "value/json.h"

/* The id of the claim that the options spell out. Free it with g_free. */
static char *identify(ScgClient *client, const char *name, const char *family_name,
                      char *const *options, GError **error)
{
    g_autoptr(ScgOpenLab) lab = scg_fetch_lab(client, name, error);
    const ScgFamily *family = lab != NULL ? scg_lab_family(lab->lab, family_name, error) : NULL;
    g_autoptr(ScgParams) params =
        family != NULL ? scg_params_read(family, options, false, error) : NULL;
    g_autoptr(ScgValue) given = params != NULL ? scg_params_record(params) : NULL;
    g_autoptr(ScgValue) claim =
        given != NULL ? scg_open_lab_bind(lab, family, given, true, error) : NULL;
    if (claim == NULL)
        return NULL;
    g_autofree char *text = scg_params_text(claim, NULL);
    return g_strdup(scg_claim_id(name, scg_family_name(family), text).text);
}

/* `scg beliefs` shows only the start of an id. Free the whole with g_free. */
static char *complete(ScgClient *client, const char *lab, const char *start, GError **error)
{
    enum { ID_DIGITS = 32 };
    g_autofree char *id = g_ascii_strdown(start, -1);
    if (strlen(id) >= ID_DIGITS)
        return g_steal_pointer(&id);
    g_autoptr(json_t) found =
        scg_client_get(client, SCG_PATH("/labs/{}/claims/{}/history", lab, id), error);
    return found != NULL ? g_strdup(scg_text_at(json_object_get(found, "claim"), "id")) : NULL;
}

static bool run(ScgCli *cli, GError **error)
{
    g_autofree char *family = NULL;
    g_autofree char *scholar = NULL;
    g_autofree char *timeout = NULL;
    g_auto(GStrv) params = NULL;
    const GOptionEntry entries[] = {{"name", 0, 0, G_OPTION_ARG_FILENAME, &scholar,
                                     "The scholar of yours that holds it, if several do", "NAME"},
                                    SCG_FAMILY_OPTION(family),
                                    SCG_PARAM_OPTION(params),
                                    SCG_CATCH_UP_OPTION(timeout),
                                    G_OPTION_ENTRY_NULL};
    gint64 timeout_us = -1;
    if (!scg_cli_parse(cli, entries, 1, 2, error) || !scg_check_word("--name", scholar, error) ||
        !scg_read_timeout(timeout, &timeout_us, error))
        return false;
    const char *lab = cli->arguments[0];
    const char *id = cli->count == 2 ? cli->arguments[1] : NULL;
    if (id != NULL && (family != NULL || params != NULL))
        return scg_fail(error, SCG_ERROR_USAGE, "give the claim's id or its parameters, not both");
    g_autoptr(ScgClient) client =
        scg_check_word("CLAIM", id, error) ? scg_client_for_lab(lab, error) : NULL;
    if (client == NULL)
        return false;
    g_autofree char *claim = id != NULL ? complete(client, lab, id, error)
                                        : identify(client, lab, family, params, error);
    if (claim == NULL)
        return false;

    g_autoptr(json_t) body = json_pack("{ss ss*}", "claim", claim, "scholar", scholar);
    g_autoptr(json_t) done =
        scg_client_send(client, "POST", SCG_PATH("/labs/{}/revisions", lab), body, error);
    if (done == NULL)
        return false;
    scg_wait_until_caught_up(client, lab, timeout_us);
    if (cli->json)
        scg_say_json(done);
    else if (scg_true_at(done, "changed"))
        scg_say(
            "The position is given up, and its evidence is retired. It will be asked for again.");
    else
        scg_say("Nothing changed: %s no position on that claim.",
                scholar != NULL ? "that scholar holds" : "you hold");
    return true;
}

const ScgCommand scg_command_revise = {
    .name = "revise",
    .arguments = "LAB [CLAIM]",
    .summary = "Give up a position that you hold on a claim",
    .example = "scg revise prime 3f1c0b6e\n"
               "scg revise prime --param n=91 --name clever",
    .group = SCG_GROUP_ONLINE,
    .run = run,
};
