/* built_in.c - the avatars `random` and `perfect`, which play any lab. */
#include "cli/output/output.h"
#include "cli/tools/play/players.h"
#include "game/search/search.h"

typedef struct {
    ScgPlayer player;
    ScgSearch *search; /* NULL for `random` */
    ScgProgress progress;
    gint64 tried; /* as last shown in this search */
    char *remark;
} BuiltIn;

/* A search that ends sooner is not worth a progress bar. */
enum { QUIET_MOVES = SCG_SEARCH_DEFAULT_BUDGET / 10 };

static double share_of_budget(gint64 tried)
{
    return (double)tried / SCG_SEARCH_DEFAULT_BUDGET;
}

static bool show_progress(void *data, gint64 tried)
{
    BuiltIn *self = data;
    if (tried >= QUIET_MOVES) {
        self->tried = tried;
        scg_progress_show(&self->progress, share_of_budget(tried), "perfect is searching");
    }
    return true;
}

static ScgValue *search_side(BuiltIn *self, const ScgGame *start, ScgPromptKind kind)
{
    g_auto(ScgSearchResult) verdict = scg_search_solve(self->search, start);
    if (verdict.status == SCG_SEARCH_DECIDED && kind == SCG_PROMPT_RESPOND)
        return scg_value_string(verdict.winner == SCG_VERIFIER ? "agree" : "dispute");
    if (verdict.status == SCG_SEARCH_DECIDED)
        return scg_value_string(scg_role_name(verdict.winner));
    g_free(self->remark);
    self->remark = g_strdup_printf("could not decide the claim, and guesses: %s\n", verdict.reason);
    return NULL;
}

static ScgValue *search_answer(BuiltIn *self, const ScgPrompt *prompt)
{
    g_autoptr(ScgGame) start = scg_game_new(prompt->family, prompt->params, prompt->host);
    ScgValue *answer = prompt->game != NULL ? scg_search_move(self->search, start, prompt->game)
                                            : search_side(self, start, prompt->kind);
    if (self->tried > 0)
        scg_progress_end(&self->progress, share_of_budget(self->tried), "perfect has searched");
    self->tried = 0;
    return answer;
}

static void built_in_answer(ScgPlayer *player, const ScgPrompt *const *prompts, size_t count,
                            ScgReply *replies)
{
    BuiltIn *self = (BuiltIn *)player;
    for (size_t i = 0; i < count; i++) {
        if (self->search != NULL && scg_value_field(prompts[i]->record, "params") != NULL)
            replies[i].value = search_answer(self, prompts[i]);
        if (replies[i].value == NULL)
            scg_reply_at_random(prompts[i], &replies[i]);
    }
}

static char *built_in_log(const ScgPlayer *player)
{
    const BuiltIn *self = (const BuiltIn *)player;
    return g_strdup(self->remark != NULL ? self->remark : "");
}

static void built_in_free(ScgPlayer *player)
{
    BuiltIn *self = (BuiltIn *)player;
    g_clear_pointer(&self->search, scg_search_free);
    g_free(self->remark);
    g_free(self);
}

ScgPlayer *scg_built_in_player_new(bool search)
{
    BuiltIn *self = g_new(BuiltIn, 1);
    *self = (BuiltIn){.player = {built_in_answer, NULL, built_in_log, built_in_free, false}};
    if (search)
        self->search =
            scg_search_new(&(ScgSearchLimits){SCG_SEARCH_DEFAULT_BUDGET, show_progress, self});
    return &self->player;
}
