/* human.c - a person at the terminal, who is shown only what a prompt holds. */
#include "cli/output.h"
#include "cli/play/players.h"

#include <stdio.h>

enum { VALUE_WIDTH = 200 };

typedef struct {
    ScgPlayer player;
    const char *seat;
    const ScgParams *params;
    GHashTable *domains; /* by variable: where a value came from tells whether it holds nodes */
} Human;

/* NULL if the person resigns, or the input has ended. */
static char *read_answer(const char *question)
{
    for (;;) {
        fprintf(stderr, "%s> ", question);
        char *line = NULL;
        size_t size = 0;
        bool ended = getline(&line, &size, stdin) < 0;
        g_autofree char *answer = ended ? NULL : g_utf8_make_valid(g_strstrip(line), -1);
        free(line);
        if (ended)
            fputc('\n', stderr);
        if (ended || g_str_equal(answer, "resign") || g_str_equal(answer, "null"))
            return NULL;
        if (answer[0] != '\0')
            return g_steal_pointer(&answer);
    }
}

typedef struct {
    const char *typed; /* whole, or its start */
    const char *answer;
} Word;

static ScgValue *read_word(const char *question, const Word *words)
{
    g_autofree char *answer = read_answer(question);
    if (answer == NULL)
        return NULL;
    g_autofree char *typed = g_strstrip(g_strdelimit(g_ascii_strdown(answer, -1), "\"", ' '));
    for (; words->typed != NULL && typed[0] != '\0'; words++)
        if (g_str_has_prefix(words->typed, typed))
            return scg_value_string(words->answer);
    return scg_value_string(answer);
}

static void show_claim(const Human *human, const ScgPrompt *prompt)
{
    g_autofree char *claim = scg_params_describe(human->params, prompt->family, prompt->params);
    scg_note("\nYou are %s. The claim is %s.", human->seat, claim);
}

static ScgValue *ask_position(const Human *human, const ScgPrompt *prompt)
{
    static const Word words[] = {{"verifier", "verifier"},
                                 {"true", "verifier"},
                                 {"falsifier", "falsifier"},
                                 {"false", "falsifier"},
                                 {NULL, NULL}};
    show_claim(human, prompt);
    scg_note("Is it true (verifier) or false (falsifier)?");
    return read_word("verifier or falsifier", words);
}

static ScgValue *ask_parameter(const ScgFamily *family, size_t index)
{
    const char *name = scg_family_param_name(family, index);
    g_autofree char *type = scg_type_text(scg_family_param_type(family, index));
    g_autofree char *question = g_strdup_printf("%s in %s", name, type);
    for (;;) {
        g_autofree char *answer = read_answer(question);
        if (answer == NULL)
            return NULL;
        g_autofree char *option = g_strconcat(name, "=", answer, NULL);
        g_autoptr(GError) error = NULL;
        g_autoptr(ScgParams) read =
            scg_params_read(family, (char *[]){option, NULL}, false, &error);
        if (read != NULL) {
            g_autoptr(ScgValue) record = scg_params_record(read);
            return scg_value_ref(scg_value_at(record, 0));
        }
        scg_note("That will not do: %s.", error->message);
    }
}

static ScgValue *ask_proposal(const Human *human, const ScgPrompt *prompt)
{
    scg_note("\nYou are %s. Propose a claim of %s: give each parameter as JSON, or as @FILE.",
             human->seat, scg_family_name(prompt->family));
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    g_autoptr(GPtrArray) values = g_ptr_array_new_with_free_func((GDestroyNotify)scg_value_unref);
    for (size_t i = 0; i < scg_family_param_count(prompt->family); i++) {
        const char *name = scg_family_param_name(prompt->family, i);
        if (scg_value_field(prompt->params, name) != NULL)
            continue;
        ScgValue *value = ask_parameter(prompt->family, i);
        if (value == NULL)
            return NULL;
        g_ptr_array_add(names, (gpointer)name);
        g_ptr_array_add(values, value);
    }
    g_ptr_array_set_free_func(values, NULL);
    return scg_value_record((const char *const *)names->pdata, (ScgValue *const *)values->pdata,
                            values->len);
}

static void show_history(Human *human, const ScgPrompt *prompt)
{
    g_autoptr(GArray) moves = scg_game_moves(prompt->game);
    const ScgValue *history = scg_value_field(prompt->record, "history");
    for (guint i = 0; i < moves->len; i++) {
        const ScgTurn *turn = &g_array_index(moves, ScgMove, i).turn;
        ScgValue *seen = scg_value_field(scg_value_at(history, i), "value");
        g_autofree char *value =
            seen != NULL
                ? scg_node_names_describe(human->params->nodes, turn->expects, seen, VALUE_WIDTH)
                : g_strdup("(a secret)");
        bool own = turn->mover == scg_game_turn(prompt->game)->mover;
        scg_note("%3u. %s picked %s at %s", i + 1, own ? "you" : "your opponent", value,
                 turn->point);
        if (!turn->is_branch)
            g_hash_table_insert(human->domains, (gpointer)turn->variable, (gpointer)turn->expects);
    }
}

static void show_bindings(const Human *human, const ScgPrompt *prompt)
{
    const ScgValue *bindings = scg_value_field(prompt->record, "bindings");
    for (size_t i = 0; i < scg_value_count(bindings); i++) {
        const char *name = scg_value_field_name(bindings, i);
        g_autofree char *value =
            scg_node_names_describe(human->params->nodes, g_hash_table_lookup(human->domains, name),
                                    scg_value_at(bindings, i), VALUE_WIDTH);
        scg_note("  %s %s = %s", i == 0 ? "where" : "     ", name, value);
    }
}

static ScgValue *ask_value(const Human *human, const ScgTurn *turn)
{
    scg_note("Pick %s from  %s  as JSON (a set is [1, 2]), or type resign.", turn->variable,
             turn->expects);
    for (;;) {
        g_autofree char *answer = read_answer(turn->variable);
        if (answer == NULL)
            return NULL;
        g_autoptr(GError) error = NULL;
        ScgValue *value = scg_node_names_parse(human->params->nodes, turn->expects, answer, &error);
        if (value != NULL)
            return value;
        scg_note("That will not do: %s.", error->message);
    }
}

static ScgValue *ask_move(Human *human, const ScgPrompt *prompt)
{
    const ScgTurn *turn = scg_game_turn(prompt->game);
    show_claim(human, prompt);
    show_history(human, prompt);
    scg_note("As the %s, you %s  %s", scg_role_name(turn->mover),
             turn->defends ? "defend" : "attack", turn->formula);
    show_bindings(human, prompt);
    if (turn->may_pass)
        scg_note("If you resign here, you only let the premise stand, and the game goes on.");
    if (!turn->is_branch)
        return ask_value(human, turn);
    scg_note("Pick a side.\n  left:   %s\n  right:  %s", turn->left, turn->right);
    return read_word("left or right", (Word[]){{"left", "left"}, {"right", "right"}, {NULL, NULL}});
}

static void human_answer(ScgPlayer *player, const ScgPrompt *const *prompts, size_t count,
                         ScgReply *replies)
{
    Human *human = (Human *)player;
    for (size_t i = 0; i < count; i++) {
        if (prompts[i]->kind == SCG_PROMPT_PROPOSE)
            replies[i].value = ask_proposal(human, prompts[i]);
        else if (prompts[i]->kind == SCG_PROMPT_POSITION)
            replies[i].value = ask_position(human, prompts[i]);
        else
            replies[i].value = ask_move(human, prompts[i]);
    }
}

static bool human_reject(ScgPlayer *player G_GNUC_UNUSED, const ScgPrompt *prompt G_GNUC_UNUSED,
                         const char *why)
{
    scg_note("That will not do: %s.", why);
    return true;
}

static void human_free(ScgPlayer *player)
{
    Human *human = (Human *)player;
    g_hash_table_unref(human->domains);
    g_free(human);
}

ScgPlayer *scg_human_player_new(const char *seat, const ScgParams *params)
{
    Human *human = g_new(Human, 1);
    *human = (Human){.player = {human_answer, human_reject, NULL, human_free},
                     .seat = seat,
                     .params = params,
                     .domains = g_hash_table_new(g_str_hash, g_str_equal)};
    return &human->player;
}
