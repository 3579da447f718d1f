#include "play/player.h"

#include "base/error.h"

void scg_player_free(ScgPlayer *player)
{
    player->free(player);
}

/* A game's reason is public, and an avatar's error is its author's: so only the log has that. */
static void lose_by_error(ScgMatch *match, guint64 id, const GError *error)
{
    if (g_error_matches(error, SCG_ERROR, SCG_ERROR_TIMEOUT))
        scg_match_fail(match, id, SCG_ENDED_TIMEOUT, "the avatar ran out of time");
    else if (g_error_matches(error, SCG_ERROR, SCG_ERROR_LIMIT))
        scg_match_fail(match, id, SCG_ENDED_CRASHED, "the avatar ran out of memory");
    else if (g_error_matches(error, SCG_ERROR, SCG_ERROR_INVALID))
        scg_match_fail(match, id, SCG_ENDED_ILLEGAL, error->message);
    else
        scg_match_fail(match, id, SCG_ENDED_CRASHED, "the avatar's code failed");
}

static bool leaves_it_to_chance(const ScgValue *answer)
{
    if (answer == NULL || scg_value_kind(answer) != SCG_KIND_RECORD || scg_value_count(answer) != 1)
        return false;
    const ScgValue *flag = scg_value_field(answer, "$random");
    return flag != NULL && scg_value_kind(flag) == SCG_KIND_BOOL && scg_value_as_bool(flag);
}

bool scg_play_answer(ScgMatch *match, const ScgPrompt *prompt, ScgValue *answer, GError **error)
{
    ScgReply drawn = {0};
    if (leaves_it_to_chance(answer)) {
        scg_reply_at_random(prompt, &drawn);
        g_clear_error(&drawn.error);
        answer = drawn.value;
    }
    bool taken = answer == NULL || scg_match_answer(match, prompt->id, answer, error);
    if (answer == NULL)
        scg_match_fail(match, prompt->id, SCG_ENDED_RESIGNED, "no answer was given");
    scg_value_unref(drawn.value);
    return taken;
}

static void take_reply(ScgMatch *match, ScgPlayer *player, const ScgPrompt *prompt,
                       const ScgReply *reply)
{
    g_autoptr(GError) illegal = NULL;
    if (reply->error != NULL) {
        lose_by_error(match, prompt->id, reply->error);
    } else if (!scg_play_answer(match, prompt, reply->value, &illegal)) {
        if (player->reject == NULL || !player->reject(player, prompt, illegal->message))
            scg_match_fail(match, prompt->id, SCG_ENDED_ILLEGAL, illegal->message);
    }
}

static bool ask_seat(ScgMatch *match, int seat, ScgPlayer *player, GError **error)
{
    if (player == NULL)
        return true;
    g_autoptr(GPtrArray) prompts = g_ptr_array_new();
    scg_match_prompts(match, seat, prompts);
    if (prompts->len == 0)
        return true;
    g_autofree ScgReply *replies = g_new0(ScgReply, prompts->len);
    player->answer(player, (const ScgPrompt *const *)prompts->pdata, prompts->len, replies);

    bool available = true;
    for (guint i = 0; i < prompts->len; i++) {
        if (available && g_error_matches(replies[i].error, SCG_ERROR, SCG_ERROR_UNAVAILABLE))
            available = scg_fail(error, SCG_ERROR_UNAVAILABLE, "%s", replies[i].error->message);
        if (available)
            take_reply(match, player, prompts->pdata[i], &replies[i]);
        scg_value_unref(replies[i].value);
        g_clear_error(&replies[i].error);
    }
    return available;
}

bool scg_play_step(ScgMatch *match, ScgPlayer *const players[SCG_SEATS], GError **error)
{
    return ask_seat(match, 0, players[0], error) && ask_seat(match, 1, players[1], error);
}

bool scg_play_is_parked(const ScgMatch *match, ScgPlayer *const players[SCG_SEATS])
{
    if (scg_match_state(match) != SCG_MATCH_ASKING || (players[0] != NULL && players[1] != NULL))
        return false;
    g_autoptr(GPtrArray) prompts = g_ptr_array_new();
    for (int seat = 0; seat < SCG_SEATS; seat++)
        if (players[seat] != NULL)
            scg_match_prompts(match, seat, prompts);
    return prompts->len == 0;
}
