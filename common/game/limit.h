/* limit.h - the lab's max_size, which keeps one player from sending more than the other can hold.
 *
 * An answer may grow with what it answers. So a player always has room for a witness about a large
 * graph that the owner gave, and the opponent cannot use up that room. */
#pragma once
#include "game/game.h"

/* Fails, with SCG_ERROR_INVALID, if a scholar's `params` are too large. They may be plain, and
 * `given` are the owner's, or NULL. */
G_GNUC_WARN_UNUSED_RESULT
bool scg_limit_check_claim(const ScgFamily *family, const ScgValue *params, const ScgValue *given,
                           GError **error);

/* The sizes of one game's moves so far, by role. It starts as zeros. */
typedef struct {
    gint64 all[2];
    gint64 open[2]; /* not secret */
} ScgMoveSizes;

/* As scg_game_move, in a game on the claim `params`, but a move that is too large is illegal. */
G_GNUC_WARN_UNUSED_RESULT
bool scg_limit_move(ScgGame *game, const ScgFamily *family, const ScgValue *params,
                    ScgMoveSizes *sizes, ScgValue *move, GError **error);
