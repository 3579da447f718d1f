#include "cli/command.h"
#include "cli/online/claim_words.h"
#include "cli/online/fields.h"
#include "cli/online/stored.h"
#include "cli/output.h"
#include "cli/play/story.h"

#include <stdio.h>

/* A graph without a label goes by its nodes' numbers. */
static void add_node_names(ScgClient *client, const char *lab, const char *param,
                           const json_t *value, ScgNodeNames *names)
{
    ScgHash hash = scg_hash_of_value(value);
    g_autoptr(json_t) label =
        scg_client_get(client, SCG_PATH("/labs/{}/labels/{}", lab, hash.text), NULL);
    const json_t *nodes = json_object_get(label, "nodes");
    if (!json_is_array(nodes))
        return;
    g_autofree char **texts = g_new0(char *, json_array_size(nodes) + 1);
    for (size_t i = 0; i < json_array_size(nodes); i++)
        texts[i] = (char *)json_string_value(json_array_get(nodes, i));
    scg_node_names_add(names, param, texts);
}

static bool fill_in(ScgClient *client, json_t *object, const char *key, GError **error)
{
    json_t *value = json_object_get(object, key);
    if (value == NULL)
        return true;
    json_t *whole = scg_fetch_value(client, value, error);
    if (whole != NULL)
        json_object_set_new(object, key, whole);
    return whole != NULL;
}

/* Puts the game's large values in place of their references, and gathers the names of nodes. */
static bool complete(ScgClient *client, const char *lab, json_t *game, ScgNodeNames *names,
                     GError **error)
{
    json_t *params = json_object_get(json_object_get(game, "claim"), "params");
    const char *param;
    json_t *value;
    json_object_foreach(params, param, value)
    {
        if (json_is_object(value))
            add_node_names(client, lab, param, value, names);
        if (!fill_in(client, params, param, error))
            return false;
    }
    const json_t *moves = json_object_get(game, "moves");
    for (size_t i = 0; i < json_array_size(moves); i++)
        if (!fill_in(client, json_array_get(moves, i), "value", error))
            return false;
    return true;
}

static bool tell(ScgClient *client, json_t *game, GError **error)
{
    g_autofree char *id = g_strdup_printf("%lld", scg_int_at(game, "tournament"));
    g_autoptr(json_t) tournament = scg_client_get(client, SCG_PATH("/tournaments/{}", id), error);
    if (tournament == NULL)
        return false;
    const char *name = scg_text_at(tournament, "lab");
    g_autoptr(ScgOpenLab) lab = scg_fetch_lab(client, name, error);
    if (lab == NULL)
        return false;
    g_autoptr(ScgClaimWords) words = scg_claim_words_new(client);
    g_autofree char *claim = scg_claim_in_words(words, name, json_object_get(game, "claim"));
    g_autoptr(ScgNodeNames) nodes = scg_node_names_new();
    if (!complete(client, name, game, nodes, error))
        return false;
    scg_say("Game %lld of %s: tournament %lld, round %lld, match %lld, encounter %lld",
            scg_int_at(game, "id"), name, scg_int_at(game, "tournament"), scg_int_at(game, "round"),
            scg_int_at(game, "match"), scg_int_at(game, "encounter"));
    if (!scg_story_tell(game, lab->lab, lab->host, claim, nodes, error))
        return false;
    if (scg_true_at(game, "retired"))
        scg_say("This evidence is retired: %s has since given up that position.",
                scg_text_at(game, "winner"));
    return true;
}

static bool run(ScgCli *cli, GError **error)
{
    g_autoptr(ScgClient) client = scg_client_for_id_command(cli, error);
    if (client == NULL)
        return false;
    g_autoptr(GString) text =
        scg_client_exchange(client, "GET", SCG_PATH("/games/{}", cli->arguments[0]), NULL, error);
    g_autoptr(json_t) game = text != NULL ? scg_json_parse(text->str, text->len, error) : NULL;
    if (game == NULL)
        return false;
    if (!cli->json)
        return tell(client, game, error);
    puts(text->str);
    return true;
}

const ScgCommand scg_command_game = {
    .name = "game",
    .arguments = "ID",
    .summary = "Tell a stored game, move by move",
    .example = "scg game 1",
    .group = SCG_GROUP_ONLINE,
    .run = run,
};
