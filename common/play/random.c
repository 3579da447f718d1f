/* random.c - answers picked by chance. */
#include "play/player.h"

#include "base/error.h"
#include "game/sample.h"

static ScgValue *random_claim(const ScgPrompt *prompt, ScgRandom *random, GError **error)
{
    g_autoptr(GError) problem = NULL;
    ScgValue *claim =
        scg_sample_params(prompt->family, prompt->params, random, prompt->host, &problem);
    if (claim == NULL)
        scg_fail(error, SCG_ERROR_INVALID, "%s", problem->message);
    return claim;
}

static ScgValue *random_cut(const ScgPrompt *prompt, ScgRandom *random, GError **error)
{
    g_autoptr(GPtrArray) claims = g_ptr_array_new_with_free_func((GDestroyNotify)scg_value_unref);
    while (claims->len < scg_value_as_int(scg_value_field(prompt->record, "size"))) {
        ScgValue *claim = random_claim(prompt, random, error);
        if (claim == NULL)
            return NULL;
        g_ptr_array_add(claims, claim);
    }
    g_ptr_array_set_free_func(claims, NULL);
    return scg_value_list((ScgValue *const *)claims->pdata, claims->len);
}

static ScgValue *either(ScgRandom *random, const char *one, const char *other)
{
    return scg_value_string(scg_random_below(random, 2) == 0 ? one : other);
}

static ScgValue *random_answer(const ScgPrompt *prompt, GError **error)
{
    ScgRandom random = {prompt->seed};
    const ScgValue *claims = scg_value_field(prompt->record, "claims");
    switch (prompt->kind) {
    case SCG_PROMPT_PROPOSE:
        return random_claim(prompt, &random, error);
    case SCG_PROMPT_CUT:
        return random_cut(prompt, &random, error);
    case SCG_PROMPT_CHOOSE:
        return scg_value_ref(
            scg_value_at(claims, scg_random_below(&random, scg_value_count(claims))));
    case SCG_PROMPT_POSITION:
        return either(&random, "verifier", "falsifier");
    case SCG_PROMPT_RESPOND:
        return either(&random, "dispute", "agree");
    default:
        return scg_sample_move(prompt->game, &random);
    }
}

void scg_reply_at_random(const ScgPrompt *prompt, ScgReply *reply)
{
    reply->value = random_answer(prompt, &reply->error);
}
