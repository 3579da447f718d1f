/* match_encounter.c - the contradiction-agreement game.
 *
 * An encounter moves on only when all its open prompts are closed. So neither position is seen
 * before both are given, and two test games advance in step. */
#include "game/match_encounter.h"

#include "base/error.h"

enum { SHOWN_WIDTH = 60 };

static const char *keep(const ScgEncounter *encounter, const char *reason)
{
    return g_string_chunk_insert_const(encounter->common->reasons, reason);
}

static void close_prompt(ScgEncounter *encounter, size_t lane)
{
    g_clear_pointer(&encounter->prompts[lane].record, scg_value_unref);
}

static ScgMatchGame *add_game(ScgEncounter *encounter, int verifier, int forced)
{
    ScgMatchGame *game = &encounter->games[encounter->game_count++];
    *game = (ScgMatchGame){.encounter = encounter->index,
                           .verifier = verifier,
                           .proposer = encounter->proposer,
                           .forced = forced};
    return game;
}

void scg_encounter_void(ScgEncounter *encounter, const char *reason)
{
    for (size_t lane = 0; lane < SCG_LANES; lane++)
        close_prompt(encounter, lane);
    if (encounter->game_count == 0)
        add_game(encounter, 0, SCG_NO_SEAT);
    for (size_t i = 0; i < encounter->game_count; i++) {
        encounter->games[i].outcome = (ScgOutcome){.ended = SCG_ENDED_VOID, .margin = 1};
        encounter->games[i].reason = keep(encounter, reason);
    }
    encounter->stage = SCG_STAGE_OVER;
}

static void end_by_forfeit(ScgEncounter *encounter, int loser, ScgRole winner_role)
{
    int verifier = winner_role == SCG_VERIFIER ? 1 - loser : loser;
    ScgMatchGame *game = add_game(encounter, verifier, SCG_NO_SEAT);
    game->outcome = (ScgOutcome){.ended = SCG_ENDED_FORFEIT, .winner = winner_role, .margin = 1};
    game->reason = encounter->forfeits[loser];
    encounter->stage = SCG_STAGE_OVER;
}

static void advance_games(ScgEncounter *encounter)
{
    for (size_t i = 0; i < encounter->game_count; i++) {
        ScgMatchGame *game = &encounter->games[i];
        const ScgOutcome *outcome = scg_game_outcome(game->play);
        if (outcome == NULL)
            continue;
        game->outcome = *outcome;
        if (outcome->ended != SCG_ENDED_LEAF && game->reason == NULL) {
            g_autofree char *reason = scg_game_reason(game->play);
            game->reason = keep(encounter, reason);
        }
        if (outcome->ended == SCG_ENDED_VOID) {
            scg_encounter_void(encounter, game->reason);
            return;
        }
    }
    encounter->stage = SCG_STAGE_OVER;
    for (size_t i = 0; i < encounter->game_count; i++) {
        if (scg_game_turn(encounter->games[i].play) != NULL) {
            encounter->stage = SCG_STAGE_GAMES;
            scg_encounter_prompt_move(encounter, i);
        }
    }
}

static void start_games(ScgEncounter *encounter)
{
    ScgRole first = encounter->positions[0].role;
    if (first != encounter->positions[1].role) {
        add_game(encounter, first == SCG_VERIFIER ? 0 : 1, SCG_NO_SEAT);
    } else {
        for (int forced = SCG_SEATS - 1; forced >= 0; forced--)
            add_game(encounter, first == SCG_VERIFIER ? 1 - forced : forced, forced);
    }
    /* What comes before the first move is computed once. */
    ScgGame *opening = scg_game_new(encounter->family, encounter->params, encounter->common->host);
    for (size_t i = 0; i < encounter->game_count; i++) {
        encounter->games[i].play = i == 0 ? opening : scg_game_copy(opening);
        encounter->histories[i] = g_ptr_array_new_with_free_func((GDestroyNotify)scg_value_unref);
    }
    advance_games(encounter);
}

static void settle_positions(ScgEncounter *encounter)
{
    const char *const *forfeits = encounter->forfeits;
    if (forfeits[0] != NULL && forfeits[1] != NULL) {
        g_autofree char *reason =
            g_strdup_printf("both scholars forfeited: %s; %s", forfeits[0], forfeits[1]);
        scg_encounter_void(encounter, reason);
    } else if (forfeits[0] != NULL || forfeits[1] != NULL) {
        int loser = forfeits[0] != NULL ? 0 : 1;
        end_by_forfeit(encounter, loser, encounter->positions[1 - loser].role);
    } else {
        start_games(encounter);
    }
}

static void move_on(ScgEncounter *encounter)
{
    for (size_t lane = 0; lane < SCG_LANES; lane++)
        if (encounter->prompts[lane].record != NULL)
            return;
    if (encounter->void_reason != NULL)
        scg_encounter_void(encounter, encounter->void_reason);
    else if (encounter->stage == SCG_STAGE_GAMES)
        advance_games(encounter);
    else if (encounter->stage == SCG_STAGE_POSITIONS)
        settle_positions(encounter);
    else if (encounter->claimed)
        encounter->stage = SCG_STAGE_CLAIMED;
    else
        end_by_forfeit(encounter, encounter->proposer, SCG_FALSIFIER);
}

void scg_encounter_begin(ScgEncounter *encounter, ScgValue *given, int proposer)
{
    encounter->params = scg_value_ref(given);
    encounter->claimed = scg_value_count(given) == scg_family_param_count(encounter->family);
    encounter->proposer = encounter->claimed ? SCG_NO_SEAT : proposer;
    encounter->stage = encounter->claimed ? SCG_STAGE_CLAIMED : SCG_STAGE_PROPOSAL;
    if (!encounter->claimed)
        scg_encounter_prompt_seat(encounter, proposer, SCG_PROMPT_PROPOSE);
}

void scg_encounter_ask_positions(ScgEncounter *encounter, const ScgPosition held[SCG_SEATS])
{
    encounter->stage = SCG_STAGE_POSITIONS;
    for (int seat = 0; seat < SCG_SEATS; seat++) {
        encounter->positions[seat] = held[seat];
        if (!held[seat].taken)
            scg_encounter_prompt_seat(encounter, seat, SCG_PROMPT_POSITION);
    }
    move_on(encounter);
}

static bool refuse(ScgValue *answer, const char *wanted, GError **error)
{
    g_autofree char *shown = scg_value_describe(answer, SHOWN_WIDTH);
    return scg_fail(error, SCG_ERROR_INVALID, "%s is not %s", shown, wanted);
}

static bool leaves_given_alone(const ScgEncounter *encounter, ScgValue *proposal, GError **error)
{
    for (size_t i = 0; i < scg_value_count(encounter->params); i++) {
        const char *name = scg_value_field_name(encounter->params, i);
        ScgValue *repeated = scg_value_field(proposal, name);
        if (repeated == NULL)
            continue;
        const ScgType *type = scg_family_param_find(encounter->family, name, NULL);
        g_autoptr(ScgValue) cast = scg_value_cast(repeated, type, NULL);
        if (cast == NULL || !scg_value_equal(cast, scg_value_at(encounter->params, i)))
            return scg_fail(error, SCG_ERROR_INVALID,
                            "the proposal changes \"%s\", which the owner gave; leave it out",
                            name);
    }
    return true;
}

/* The fields of both records; where both have one, that of `given`. */
static ScgValue *merged(ScgValue *given, ScgValue *proposal)
{
    size_t most = scg_value_count(given) + scg_value_count(proposal);
    g_autofree const char **names = g_new(const char *, most);
    g_autofree ScgValue **values = g_new(ScgValue *, most);
    size_t count = 0;
    for (; count < scg_value_count(given); count++) {
        names[count] = scg_value_field_name(given, count);
        values[count] = scg_value_ref(scg_value_at(given, count));
    }
    for (size_t i = 0; i < scg_value_count(proposal); i++) {
        const char *name = scg_value_field_name(proposal, i);
        if (scg_value_field(given, name) == NULL) {
            names[count] = name;
            values[count++] = scg_value_ref(scg_value_at(proposal, i));
        }
    }
    return scg_value_record(names, values, count);
}

static bool take_proposal(ScgEncounter *encounter, ScgValue *proposal, GError **error)
{
    if (scg_value_kind(proposal) != SCG_KIND_RECORD)
        return refuse(proposal, "a proposal; give an object that holds the missing parameters",
                      error);
    if (!leaves_given_alone(encounter, proposal, error))
        return false;
    g_autoptr(ScgValue) all = merged(encounter->params, proposal);
    g_autoptr(GError) problem = NULL;
    ScgValue *params =
        scg_family_bind(encounter->family, all, true, encounter->common->host, &problem);
    if (g_error_matches(problem, SCG_ERROR, SCG_ERROR_UNAVAILABLE)) {
        encounter->void_reason = keep(encounter, problem->message);
        return true;
    }
    if (params == NULL)
        return scg_fail(error, SCG_ERROR_INVALID, "%s", problem->message);
    scg_value_unref(encounter->params);
    encounter->params = params;
    encounter->claimed = true;
    return true;
}

static bool take_position(ScgPosition *position, ScgValue *answer, GError **error)
{
    for (ScgRole role = SCG_VERIFIER; role <= SCG_FALSIFIER; role++) {
        if (scg_value_kind(answer) == SCG_KIND_STRING &&
            g_str_equal(scg_value_as_text(answer), scg_role_name(role))) {
            *position = (ScgPosition){.taken = true, .role = role};
            return true;
        }
    }
    return refuse(answer, "a position; give \"verifier\" or \"falsifier\"", error);
}

bool scg_encounter_answer(ScgEncounter *encounter, size_t lane, ScgValue *answer, GError **error)
{
    const ScgPrompt *prompt = &encounter->prompts[lane];
    bool legal = false;
    if (prompt->kind == SCG_PROMPT_PROPOSE)
        legal = take_proposal(encounter, answer, error);
    else if (prompt->kind == SCG_PROMPT_POSITION)
        legal = take_position(&encounter->positions[prompt->seat], answer, error);
    else
        legal = scg_game_move(prompt->game, answer, error);
    if (legal) {
        close_prompt(encounter, lane);
        move_on(encounter);
    }
    return legal;
}

/* Whoever attacks a reduction's premise may let it stand, and play on to the conclusion. */
static bool pass(ScgGame *game)
{
    g_autoptr(ScgValue) move = scg_value_string("pass");
    return scg_game_turn(game)->may_pass && scg_game_move(game, move, NULL);
}

void scg_encounter_fail(ScgEncounter *encounter, size_t lane, ScgEnding ending, const char *reason)
{
    const ScgPrompt *prompt = &encounter->prompts[lane];
    if (prompt->game != NULL) {
        if (ending != SCG_ENDED_RESIGNED || !pass(prompt->game))
            scg_game_concede(prompt->game, ending, reason);
    } else if (ending == SCG_ENDED_VOID) {
        encounter->void_reason = keep(encounter, reason);
    } else {
        const char *missing = prompt->kind == SCG_PROMPT_PROPOSE ? "proposal" : "position";
        g_autofree char *why = g_strdup_printf("no legal %s: %s", missing, reason);
        encounter->forfeits[prompt->seat] = keep(encounter, why);
    }
    close_prompt(encounter, lane);
    move_on(encounter);
}

void scg_encounter_clear(ScgEncounter *encounter)
{
    for (size_t lane = 0; lane < SCG_LANES; lane++)
        close_prompt(encounter, lane);
    for (size_t i = 0; i < encounter->game_count; i++) {
        g_clear_pointer(&encounter->games[i].play, scg_game_free);
        g_clear_pointer(&encounter->histories[i], g_ptr_array_unref);
    }
    scg_value_unref(encounter->params);
}
