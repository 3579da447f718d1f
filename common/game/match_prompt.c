/* match_prompt.c - all that a scholar gets to see is put together here. */
#include "game/match_encounter.h"

#include "base/random.h"

enum { MAX_FIELDS = 12 };
/* Seeds keep to 53 bits, which every JSON reader holds exactly. */
enum { SEED_SPARE_BITS = 64 - 53 };

typedef struct {
    const char *names[MAX_FIELDS];
    ScgValue *values[MAX_FIELDS];
    size_t count;
} Fields;

/* Takes `value`. */
static void add(Fields *fields, const char *name, ScgValue *value)
{
    fields->names[fields->count] = name;
    fields->values[fields->count++] = value;
}

static ScgValue *record_of(const Fields *fields)
{
    return scg_value_record(fields->names, fields->values, fields->count);
}

/* `text` lives as long as the lab. */
static ScgValue *word(const ScgEncounter *encounter, const char *text)
{
    ScgValue *value = g_hash_table_lookup(encounter->common->words, text);
    if (value == NULL) {
        value = scg_value_string(text);
        g_hash_table_insert(encounter->common->words, (gpointer)text, value);
    }
    return scg_value_ref(value);
}

/* Adds what every prompt has to `fields`, and takes them. */
static void open_prompt(ScgEncounter *encounter, size_t lane, size_t step, ScgPrompt prompt,
                        Fields *fields)
{
    static const char *const kinds[] = {[SCG_PROMPT_PROPOSE] = "propose",
                                        [SCG_PROMPT_POSITION] = "position",
                                        [SCG_PROMPT_BRANCH] = "branch",
                                        [SCG_PROMPT_VALUE] = "value"};
    const ScgMatchCommon *common = encounter->common;
    prompt.id = (step * common->encounter_count + encounter->index) * SCG_LANES + lane;
    prompt.seed = scg_seed_derive(common->seed, prompt.id) >> SEED_SPARE_BITS;
    prompt.encounter = encounter->index;
    prompt.family = encounter->family;
    prompt.params = encounter->params;

    char id[sizeof "18446744073709551615"];
    g_snprintf(id, sizeof id, "%" G_GUINT64_FORMAT, prompt.id);
    add(fields, "family", word(encounter, scg_family_name(prompt.family)));
    add(fields, "id", scg_value_string(id));
    add(fields, "kind", word(encounter, kinds[prompt.kind]));
    add(fields, "lab", word(encounter, scg_lab_name(scg_family_lab(prompt.family))));
    add(fields, prompt.kind == SCG_PROMPT_PROPOSE ? "given" : "params",
        scg_value_ref(prompt.params));
    add(fields, "seed", scg_value_int((gint64)prompt.seed));
    add(fields, "time_ms", scg_value_int(common->time_ms[prompt.seat]));
    prompt.record = record_of(fields);
    encounter->prompts[lane] = prompt;
}

void scg_encounter_prompt_seat(ScgEncounter *encounter, int seat, ScgPromptKind kind)
{
    Fields fields = {0};
    open_prompt(encounter, (size_t)seat, kind == SCG_PROMPT_PROPOSE ? 0 : 1,
                (ScgPrompt){.kind = kind, .seat = seat}, &fields);
}

static ScgValue *history_entry(const ScgEncounter *encounter, const ScgMove *move, bool with_value)
{
    Fields fields = {0};
    add(&fields, "by", word(encounter, scg_role_name(move->turn.mover)));
    add(&fields, "point", word(encounter, move->turn.point));
    if (move->turn.secret)
        add(&fields, "secret", scg_value_bool(true));
    if (with_value)
        add(&fields, "value", scg_value_ref(move->value));
    return record_of(&fields);
}

static ScgValue *history_seen_by(ScgEncounter *encounter, size_t game_index, ScgRole viewer)
{
    g_autoptr(GArray) moves = scg_game_moves(encounter->games[game_index].play);
    GPtrArray *entries = encounter->histories[game_index];
    g_autofree ScgValue **seen = g_new(ScgValue *, moves->len);
    for (guint i = 0; i < moves->len; i++) {
        const ScgMove *move = &g_array_index(moves, ScgMove, i);
        if (i == entries->len)
            g_ptr_array_add(entries, history_entry(encounter, move, true));
        bool hidden = move->turn.secret && move->turn.mover != viewer;
        seen[i] = hidden ? history_entry(encounter, move, false) : scg_value_ref(entries->pdata[i]);
    }
    return scg_value_list(seen, moves->len);
}

void scg_encounter_prompt_move(ScgEncounter *encounter, size_t game_index)
{
    const ScgMatchGame *game = &encounter->games[game_index];
    const ScgTurn *turn = scg_game_turn(game->play);
    ScgValue *history = history_seen_by(encounter, game_index, turn->mover);
    Fields fields = {0};
    add(&fields, "bindings", scg_game_bindings(game->play));
    if (!turn->is_branch)
        add(&fields, "expects", word(encounter, turn->expects));
    add(&fields, "history", history);
    add(&fields, "point", word(encounter, turn->point));
    add(&fields, "role", word(encounter, scg_role_name(turn->mover)));
    ScgPrompt prompt = {.kind = turn->is_branch ? SCG_PROMPT_BRANCH : SCG_PROMPT_VALUE,
                        .seat = scg_match_game_seat(game, turn->mover),
                        .game = game->play};
    open_prompt(encounter, SCG_SEATS + game_index, scg_value_count(history), prompt, &fields);
}
