/* hosted.c - a Lua avatar as a player. */
#include "play/player.h"

#include "base/error.h"

enum { MAX_REMARKS_BYTES = 4096 };

typedef struct {
    ScgPlayer player;
    ScgHostedAvatar *avatar;
    const ScgHost *host;
    GString *remarks; /* the referee's lines for the log, each once */
} Hosted;

/* Where the prompt was put: its point, or its kind. */
static const char *place_of(const ScgPrompt *prompt)
{
    return scg_value_as_text(
        scg_value_field(prompt->record, prompt->game != NULL ? "point" : "kind"));
}

static void remark(Hosted *hosted, const ScgPrompt *prompt, const char *what, const char *why)
{
    g_autofree char *line = g_strdup_printf("%s: %s: %s\n", place_of(prompt), what, why);
    if (hosted->remarks->len < MAX_REMARKS_BYTES && strstr(hosted->remarks->str, line) == NULL)
        g_string_append(hosted->remarks, line);
}

static void answer_unhandled(Hosted *hosted, const ScgPrompt *prompt, ScgReply *reply)
{
    if (prompt->kind == SCG_PROMPT_PROPOSE) {
        scg_reply_at_random(prompt, hosted->host, reply);
        if (reply->error != NULL)
            remark(hosted, prompt, "write this function", reply->error->message);
        return;
    }
    const char *kind = scg_value_as_text(scg_value_field(prompt->record, "kind"));
    g_autofree char *names = prompt->game != NULL
                                 ? g_strdup_printf("[\"%s\"] or `%s`", place_of(prompt), kind)
                                 : g_strdup_printf("`%s`", kind);
    scg_fail(&reply->error, SCG_ERROR_CRASHED, "add %s to the table that the file returns", names);
    remark(hosted, prompt, "the avatar has no function for this prompt", reply->error->message);
}

static void hosted_answer(ScgPlayer *player, const ScgPrompt *const *prompts, size_t count,
                          ScgReply *replies)
{
    Hosted *hosted = (Hosted *)player;
    g_autofree ScgValue **records = g_new(ScgValue *, count);
    for (size_t i = 0; i < count; i++)
        records[i] = prompts[i]->record;
    scg_hosted_avatar_ask(hosted->avatar, records, count, replies);
    for (size_t i = 0; i < count; i++) {
        if (replies[i].unhandled)
            answer_unhandled(hosted, prompts[i], &replies[i]);
        else if (replies[i].value == NULL && replies[i].error == NULL)
            remark(hosted, prompts[i], "resigned", "the function returned nil");
    }
}

static bool hosted_reject(ScgPlayer *player, const ScgPrompt *prompt, const char *why)
{
    remark((Hosted *)player, prompt, "illegal answer", why);
    return false;
}

static char *hosted_log(const ScgPlayer *player)
{
    const Hosted *hosted = (const Hosted *)player;
    return g_strconcat(scg_hosted_avatar_log(hosted->avatar), hosted->remarks->str, NULL);
}

static void hosted_free(ScgPlayer *player)
{
    Hosted *hosted = (Hosted *)player;
    scg_hosted_avatar_free(hosted->avatar);
    g_string_free(hosted->remarks, true);
    g_free(hosted);
}

ScgPlayer *scg_hosted_player_new(ScgSandbox *sandbox, const ScgHostedSpec *spec)
{
    Hosted *hosted = g_new(Hosted, 1);
    *hosted = (Hosted){.player = {hosted_answer, hosted_reject, hosted_log, hosted_free},
                       .avatar = scg_hosted_avatar_new(sandbox, spec),
                       .host = scg_sandbox_host(sandbox),
                       .remarks = g_string_new(NULL)};
    return &hosted->player;
}
