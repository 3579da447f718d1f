#include "game/story.h"

#include "game/game_state.h"
#include "game/match/match.h"
#include "lang/tree.h"
#include "value/json.h"
#include "value/summary.h"

/* A long game repeats its variables at each step. Past this much of them, steps are left out. */
enum { MAX_STEPS_BYTES = 1 << 20, STEP_OVERHEAD_BYTES = 100 };

typedef struct {
    GHashTable *readable;
    size_t bytes;
} Teller;

json_t *scg_game_domain_json(ScgGame *game)
{
    const Node *binder = game->state->place->node;
    return scg_domain_json(binder->variable->type, binder->kids[BINDER_DOMAIN],
                           scg_game_domain(game));
}

static json_t *shown(Teller *teller, ScgValue *value)
{
    const ScgHash *hash = scg_value_large_hash(value);
    if (hash != NULL && g_hash_table_contains(teller->readable, hash->text))
        return json_pack("{ss}", "$value", hash->text);
    g_autofree char *text = scg_value_text(value);
    teller->bytes += strlen(text);
    if (hash != NULL)
        return json_pack("{so}", "$summary", scg_value_summary(text));
    /* An intermediate integer may be past 64 bits, and then goes as a string. */
    json_t *json = scg_json_parse(text, strlen(text), NULL);
    return json != NULL ? json : json_string(text);
}

static json_t *bindings_json(Teller *teller, const State *state)
{
    const Variable *visible[MAX_VARIABLES];
    json_t *bindings = json_object();
    for (size_t i = scg_visible_variables(state->place, visible); i-- > 0;) {
        ScgValue *value = state->frame->slots[visible[i]->slot];
        if (value != NULL)
            json_object_set_new(bindings, visible[i]->name, shown(teller, value));
    }
    return bindings;
}

static json_t *step_json(Teller *teller, const State *state)
{
    teller->bytes += STEP_OVERHEAD_BYTES;
    return json_pack("{ss ss sb so}", "point", state->turn.point, "role",
                     scg_role_name(state->turn.mover), "defends", state->turn.defends, "bindings",
                     bindings_json(teller, state));
}

static json_t *sides_json(Teller *teller, const State *state)
{
    json_t *sides = json_array();
    for (size_t i = 0; i < G_N_ELEMENTS(state->sides) && state->sides[i] != NULL; i++)
        json_array_append_new(sides, shown(teller, state->sides[i]));
    return sides;
}

static json_t *leaf_json(Teller *teller, const ScgGame *game)
{
    const State *state = game->state;
    const Place *place = state->place;
    g_autofree char *reason = scg_game_reason(game);
    return json_pack(
        "{ss so? ss? sb ss ss sb so so ss}", "declaration", place->decl->name, "leaf",
        place->point == NULL ? json_integer(place->id) : NULL, "point", place->point, "truth",
        state->truth, "defender", scg_role_name(scg_role_swapped(SCG_VERIFIER, state->swapped)),
        "winner", scg_role_name(state->outcome.winner), "proof", state->outcome.proof, "sides",
        sides_json(teller, state), "bindings", bindings_json(teller, state), "reason", reason);
}

json_t *scg_game_story(ScgGame *game, const ScgValue *moves, GHashTable *readable, GError **error)
{
    if (!scg_game_replay(game, moves, false, error))
        return NULL;
    g_autoptr(GPtrArray) turns = g_ptr_array_new();
    for (State *state = game->state->previous; state != NULL; state = state->previous)
        g_ptr_array_add(turns, state);

    Teller teller = {.readable = readable};
    json_t *steps = json_array();
    for (guint i = turns->len; i-- > 0 && teller.bytes < MAX_STEPS_BYTES;)
        json_array_append_new(steps, step_json(&teller, turns->pdata[i]));
    const ScgOutcome *outcome = scg_game_outcome(game);
    bool at_leaf = outcome != NULL && outcome->ended == SCG_ENDED_LEAF;
    return json_pack("{so so? so?}", "steps", steps, "unanswered",
                     outcome == NULL ? step_json(&teller, game->state) : NULL, "decided",
                     at_leaf ? leaf_json(&teller, game) : NULL);
}
