/* random.c - answers picked by chance. */
#include "play/player.h"

#include "base/error.h"
#include "game/sample.h"

void scg_reply_at_random(const ScgPrompt *prompt, const ScgHost *host, ScgReply *reply)
{
    ScgRandom random = {prompt->seed};
    if (prompt->kind == SCG_PROMPT_PROPOSE) {
        g_autoptr(GError) error = NULL;
        reply->value = scg_sample_params(prompt->family, prompt->params, &random, host, &error);
        if (reply->value == NULL)
            scg_fail(&reply->error, SCG_ERROR_INVALID, "%s", error->message);
    } else if (prompt->kind == SCG_PROMPT_POSITION) {
        ScgRole role = scg_random_below(&random, 2) == 0 ? SCG_VERIFIER : SCG_FALSIFIER;
        reply->value = scg_value_string(scg_role_name(role));
    } else {
        reply->value = scg_sample_move(prompt->game, &random);
    }
}
