#include "game/lift.h"

#include "base/error.h"

#include <string.h>

/* How many choices between left and right may stand before the first lifted move. */
enum { MAX_BRANCHES = 8 };

typedef struct {
    const ScgFamily *family;
    ScgValue *params;
    ScgRole winner;
    ScgValue *moves; /* lifted, by point */
    const ScgHost *host;
} Attempt;

void scg_lifted_clear(ScgLifted *lifted)
{
    g_free(lifted->fault);
    scg_value_unref(lifted->params);
    g_clear_pointer(&lifted->game, scg_game_free);
}

/* Takes `other`. */
static void keep_better(ScgLifted *best, ScgLifted other)
{
    scg_lifted_clear(other.status > best->status ? best : &other);
    if (other.status > best->status)
        *best = other;
}

static ScgValue *lifted_move(const Attempt *attempt, const ScgGame *game)
{
    const ScgTurn *turn = scg_game_turn(game);
    return turn != NULL && turn->mover == attempt->winner
               ? scg_value_field(attempt->moves, turn->point)
               : NULL;
}

/* Plays lifted moves from `from`, where there is one, for as long as there are any. */
static ScgLifted play_on(const Attempt *attempt, const ScgGame *from)
{
    g_autoptr(ScgGame) game = scg_game_copy(from);
    const char *point = NULL;
    for (ScgValue *move; (move = lifted_move(attempt, game)) != NULL;) {
        point = scg_game_turn(game)->point;
        g_autoptr(GError) error = NULL;
        if (!scg_game_move(game, move, &error))
            return (ScgLifted){.status = SCG_LIFT_FAULT,
                               .fault = g_strdup_printf("the move lifted to %s is illegal: %s",
                                                        point, error->message)};
    }
    const ScgOutcome *outcome = scg_game_outcome(game);
    if (outcome != NULL &&
        (outcome->ended == SCG_ENDED_VOID || outcome->winner != attempt->winner)) {
        g_autofree char *reason = scg_game_reason(game);
        return (ScgLifted){
            .status = SCG_LIFT_FAULT,
            .fault = g_strdup_printf("the move lifted to %s does not win: %s", point, reason)};
    }
    if (outcome == NULL || !outcome->proof)
        return (ScgLifted){.status = SCG_LIFT_LEGAL};
    return (ScgLifted){.status = SCG_LIFT_PROOF,
                       .family = attempt->family,
                       .params = scg_value_ref(attempt->params),
                       .game = g_steal_pointer(&game)};
}

/* Where the opponent chose the way to `game`'s turn, the lifted moves may still prove the claim to
 * which that turn belongs: a basis does not show that it is smallest, but it is a basis. */
static ScgLifted prove_part(const Attempt *whole, const ScgGame *game)
{
    const ScgTurn *turn = scg_game_turn(game);
    g_autofree char *name = g_strndup(turn->point, strcspn(turn->point, "."));
    const ScgFamily *family = scg_lab_family(scg_family_lab(whole->family), name, NULL);
    if (family == NULL || family == whole->family)
        return (ScgLifted){0};
    g_autoptr(ScgValue) bindings = scg_game_bindings(game);
    g_autoptr(ScgValue) params = scg_family_bind(family, bindings, true, whole->host, NULL);
    if (params == NULL)
        return (ScgLifted){0};
    Attempt part = {family, params, turn->defends ? SCG_VERIFIER : SCG_FALSIFIER, whole->moves,
                    whole->host};
    g_autoptr(ScgGame) start = scg_game_new(family, params, whole->host);
    return lifted_move(&part, start) != NULL ? play_on(&part, start) : (ScgLifted){0};
}

static ScgLifted explore(const Attempt *attempt, const ScgGame *game, guint branches)
{
    ScgLifted best = {0};
    if (lifted_move(attempt, game) != NULL) {
        best = play_on(attempt, game);
        if (best.status == SCG_LIFT_LEGAL)
            keep_better(&best, prove_part(attempt, game));
        return best;
    }
    const ScgTurn *turn = scg_game_turn(game);
    if (turn == NULL || !turn->is_branch || branches == MAX_BRANCHES)
        return best;
    for (int side = 0; side < 2 && best.status != SCG_LIFT_PROOF; side++) {
        g_autoptr(ScgGame) next = scg_game_copy(game);
        g_autoptr(ScgValue) move = scg_value_string(side == 0 ? "left" : "right");
        if (scg_game_move(next, move, NULL))
            keep_better(&best, explore(attempt, next, branches + 1));
    }
    return best;
}

ScgLifted scg_lift(const ScgWin *win, const ScgHost *host)
{
    const ScgFamily *reduction = win->reduction;
    g_autoptr(GError) error = NULL;
    g_autoptr(ScgValue) moves = scg_reduction_lift(reduction, win->source_params, !win->from_source,
                                                   win->moves, host, &error);
    g_autoptr(ScgValue) image = NULL;
    if (moves != NULL && win->from_source)
        image = scg_reduction_image(reduction, win->source_params, host, &error);
    if (error != NULL)
        return (ScgLifted){.status = SCG_LIFT_FAULT, .fault = g_strdup(error->message)};
    Attempt attempt = {(win->from_source ? scg_reduction_target : scg_reduction_source)(reduction),
                       win->from_source ? image : win->source_params, win->winner, moves, host};
    g_autoptr(ScgGame) start = scg_game_new(attempt.family, attempt.params, host);
    return explore(&attempt, start, 0);
}
