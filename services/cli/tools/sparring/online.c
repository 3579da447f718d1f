#include "cli/client/fields.h"
#include "cli/client/stored.h"
#include "cli/input/input.h"
#include "cli/output/output.h"
#include "cli/tools/sparring/sparring.h"

enum { MAX_READ_BYTES = 64 << 20 };

static json_t *make_request(const ScgSparring *sparring, GError **error)
{
    if (g_str_has_prefix(sparring->avatar, "exec:") || sparring->params != NULL)
        return scg_fail_null(error, SCG_ERROR_USAGE,
                             "--online takes a Lua file, and no --param; test a program, or a "
                             "claim of your own, without it");
    g_autoptr(GString) bytes = scg_input_read(sparring->avatar, MAX_READ_BYTES, error);
    g_autoptr(ScgSource) holder = scg_source_new("avatar");
    if (bytes == NULL ||
        !scg_source_add_file(holder, "avatar.lua", bytes->str, bytes->len, error) ||
        !scg_check_word("--family", sparring->family, error) ||
        !scg_check_word("--game", sparring->game, error) ||
        !scg_check_word("--against", sparring->against, error))
        return NULL;
    return json_pack("{ss ss* ss* sI sI}", "source", scg_source_file(holder, "avatar.lua"),
                     "family", sparring->family, "game", sparring->game, "encounters",
                     (json_int_t)sparring->encounters, "seed", (json_int_t)sparring->seed);
}

static bool play_trial(const ScgSparring *sparring, ScgClient *client, json_t *request,
                       const char *opponent, ScgScorecard *scorecard, GError **error)
{
    scg_note("Playing %s.", opponent);
    json_object_set_new(request, "against", json_string(opponent));
    g_autoptr(json_t) trial =
        scg_client_send(client, "POST", SCG_PATH("/labs/{}/trials", sparring->lab), request, error);
    if (trial == NULL)
        return false;
    g_autofree char *count = g_strdup_printf("%" G_GINT64_FORMAT, sparring->encounters);
    g_autofree char *replay = scg_sparring_command(
        sparring,
        (const char *[]){"avatar", "test", sparring->lab, sparring->avatar, "--online", "--json",
                         "--against", opponent, "--encounters", count, NULL},
        sparring->seed);
    scg_scorecard_add(scorecard,
                      &(ScgSparringMatch){opponent, "first", json_object_get(trial, "games"),
                                          scg_text_at(trial, "log"), replay});
    return true;
}

bool scg_spar_online(const ScgSparring *sparring, ScgScorecard *scorecard, GError **error)
{
    g_autoptr(json_t) request = make_request(sparring, error);
    g_autoptr(ScgClient) client = request != NULL ? scg_client_for_lab(sparring->lab, error) : NULL;
    if (client == NULL)
        return false;
    if (sparring->against != NULL)
        return play_trial(sparring, client, request, sparring->against, scorecard, error);

    g_autoptr(json_t) house =
        scg_client_list(client, SCG_PATH("/labs/{}/house", sparring->lab), "avatars", error);
    if (house != NULL && json_array_size(house) == 0)
        return scg_fail(error, SCG_ERROR_NOT_FOUND,
                        "lab \"%s\" has no house avatars on the server; test without --online",
                        sparring->lab);
    for (size_t i = 0; i < json_array_size(house); i++)
        if (!play_trial(sparring, client, request, scg_text_at(json_array_get(house, i), "name"),
                        scorecard, error))
            return false;
    return house != NULL;
}
