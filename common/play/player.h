/* player.h - someone who answers a seat's prompts at once, and the driver that asks them. */
#pragma once
#include "bridge/bridge.h"
#include "game/match/match.h"
#include "sandbox/sandbox.h"

typedef struct ScgPlayer ScgPlayer;

/* The first member of each kind of player. */
struct ScgPlayer {
    /* Fills one of the zeroed `replies` for each prompt; errors are as in sandbox.h. */
    void (*answer)(ScgPlayer *player, const ScgPrompt *const *prompts, size_t count,
                   ScgReply *replies);
    /* Its answer was illegal. Returns true to be asked again, false to lose by it. May be NULL. */
    bool (*reject)(ScgPlayer *player, const ScgPrompt *prompt, const char *why);
    /* What only its author may read; free it with g_free. May be NULL. */
    char *(*log)(const ScgPlayer *player);
    void (*free)(ScgPlayer *player);
    bool is_person; /* see ScgMatchSpec */
};

void scg_player_free(ScgPlayer *player);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScgPlayer, scg_player_free)

/* Puts each seat's open prompts to its player, in one batch, and hands the match the answers.
 * A seat whose player is NULL answers from outside, and is passed over.
 * Fails, with SCG_ERROR_UNAVAILABLE, only if a player could not be run. */
G_GNUC_WARN_UNUSED_RESULT
bool scg_play_step(ScgMatch *match, ScgPlayer *const players[SCG_SEATS], GError **error);

/* Like scg_match_answer, but NULL resigns, and {"$random": true} stands for a random legal answer.
 */
G_GNUC_WARN_UNUSED_RESULT
bool scg_play_answer(ScgMatch *match, const ScgPrompt *prompt, ScgValue *answer, GError **error);
/* Whether the match can go on only with answers from outside. */
bool scg_play_is_parked(const ScgMatch *match, ScgPlayer *const players[SCG_SEATS]);

/* A Lua avatar, for one match. A missing `propose`, `cut`, `choose` or `respond` has a default. */
ScgPlayer *scg_hosted_player_new(ScgSandbox *sandbox, const ScgHostedSpec *spec);
/* Fails unless such an avatar loads. Adds a text to `warnings`, which may be NULL, for each
 * function whose name looks like a mistake for one of `lab`'s. */
G_GNUC_WARN_UNUSED_RESULT
bool scg_hosted_check(ScgSandbox *sandbox, const ScgHostedSpec *spec, const ScgLab *lab,
                      GPtrArray *warnings, GError **error);
/* A program in any language. Takes `bridge`, and the `data` that it launches from, or NULL. */
ScgPlayer *scg_program_player_new(ScgBridge *bridge, void *data, GDestroyNotify free_data);

/* Fills `reply` with a legal answer that the prompt's seed picks, if one can be found. */
void scg_reply_at_random(const ScgPrompt *prompt, ScgReply *reply);
