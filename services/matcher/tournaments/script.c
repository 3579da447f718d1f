#include "matcher/tournaments/script.h"

#include <string.h>

enum { MAX_ANSWER_MB = 16, MAX_SCHOLARS = 2000 };

static void forget(ScgQuestion *question)
{
    g_clear_pointer(&question->argument, g_free);
    g_clear_pointer(&question->answer, g_free);
    g_clear_pointer(&question->failure, g_free);
}

void scg_script_clear(ScgScript *script)
{
    for (int i = 0; i < SCG_SCRIPT_FUNCTIONS; i++)
        forget(&script->questions[i]);
    script->open = NULL;
}

static json_t *scholar_json(const ScgDraw *draw, guint place)
{
    const ScgPlayingField *field = draw->field;
    json_t *met = json_array();
    json_t *barred = json_array();
    for (guint other = 0; other < field->count; other++) {
        const ScgMember *member = &field->members[other];
        for (guint times = scg_history_meetings(draw->history, place, other); times > 0; times--)
            json_array_append_new(met, json_string(member->name));
        if (other != place && member->active && !scg_field_may_meet(field, place, other))
            json_array_append_new(barred, json_string(member->name));
    }
    const ScgStanding *standing = scg_history_standing(draw->history, place);
    return json_pack("{ss si sf sf sI sI si so so}", "name", field->members[place].name, "rank",
                     standing->rank, "strength", standing->strength, "payoff",
                     standing->record.payoff, "faults", (json_int_t)standing->record.faults,
                     "encounters", (json_int_t)standing->record.encounters, "byes",
                     field->members[place].byes, "met", met, "barred", barred);
}

static json_t *round_json(const ScgDraw *draw, GError **error)
{
    if (draw->field->count > MAX_SCHOLARS)
        return scg_fail_null(error, SCG_ERROR_LIMIT, "a script can be told of at most %d scholars",
                             MAX_SCHOLARS);
    json_t *scholars = json_array();
    for (guint i = 0; i < draw->field->count; i++) {
        guint place = scg_history_ranked(draw->history, i);
        if (draw->field->members[place].active)
            json_array_append_new(scholars, scholar_json(draw, place));
    }
    const ScgSchedule *plan = draw->tournament->plan;
    return json_pack("{si si si so}", "round", draw->round, "rounds", plan->rounds, "encounters",
                     plan->encounters, "scholars", scholars);
}

/* Gives the list that the script answered. NULL without an error opens the question. An answer to
 * an argument that has since changed, as by a withdrawal, is no answer. */
static json_t *ask(ScgScript *script, ScgScriptFunction function, const json_t *argument,
                   GError **error)
{
    ScgQuestion *question = &script->questions[function];
    g_autofree char *text = scg_json_text(argument);
    if (g_strcmp0(text, question->argument) != 0) {
        forget(question);
        question->function = function == SCG_SCRIPT_PAIR ? "pair" : "claims";
        question->argument = g_steal_pointer(&text);
    }
    if (question->failure != NULL)
        return scg_fail_null(error, SCG_ERROR_CRASHED, "%s", question->failure);
    if (question->answer == NULL) {
        script->open = question;
        return NULL;
    }
    size_t size = strlen(question->answer);
    if (size > (size_t)MAX_ANSWER_MB << 20)
        return scg_fail_null(error, SCG_ERROR_LIMIT, "the answer of %s is past the limit of %d MiB",
                             question->function, MAX_ANSWER_MB);
    g_autoptr(json_t) answer = scg_json_parse(question->answer, size, error);
    if (answer != NULL && !json_is_array(answer))
        return scg_fail_null(error, SCG_ERROR_INVALID, "%s must return a list", question->function);
    return g_steal_pointer(&answer);
}

/* `waiting` maps the name of each active scholar to its member, or to NULL once it is seated. */
static bool seat_scholar(const ScgPlayingField *field, GHashTable *waiting, const char *name,
                         guint *place, GError **error)
{
    void *member = NULL;
    void *key = NULL;
    if (!g_hash_table_lookup_extended(waiting, name, &key, &member))
        return scg_fail(error, SCG_ERROR_INVALID, "\"%.64s\" is not among this round's scholars",
                        name);
    if (member == NULL)
        return scg_fail(error, SCG_ERROR_INVALID, "\"%s\" is paired twice", name);
    g_hash_table_insert(waiting, key, NULL);
    *place = (guint)((const ScgMember *)member - field->members);
    return true;
}

static GArray *read_pairs(const ScgPlayingField *field, const json_t *answer, GError **error)
{
    g_autoptr(GHashTable) waiting = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint place = 0; place < field->count; place++)
        if (field->members[place].active)
            g_hash_table_insert(waiting, field->members[place].name, &field->members[place]);
    g_autoptr(GArray) pairs = g_array_new(false, false, sizeof(ScgPair));
    for (size_t i = 0; i < json_array_size(answer); i++) {
        const char *names[2];
        ScgPair pair;
        if (json_unpack(json_array_get(answer, i), "[ss!]", &names[0], &names[1]) != 0)
            return scg_fail_null(error, SCG_ERROR_INVALID, "pair %zu is not a list of two names",
                                 i + 1);
        if (!seat_scholar(field, waiting, names[0], &pair.first, error) ||
            !seat_scholar(field, waiting, names[1], &pair.second, error))
            return NULL;
        if (!scg_field_may_meet(field, pair.first, pair.second))
            return scg_fail_null(error, SCG_ERROR_INVALID,
                                 "\"%s\" and \"%s\" are entries of one user, and may not meet",
                                 names[0], names[1]);
        g_array_append_val(pairs, pair);
    }
    for (ScgPair bye = {0, SCG_BYE}; bye.first < field->count; bye.first++)
        if (g_hash_table_lookup(waiting, field->members[bye.first].name) != NULL)
            g_array_append_val(pairs, bye);
    return g_steal_pointer(&pairs);
}

bool scg_script_pair(ScgScript *script, ScgDraw *draw, GError **error)
{
    g_autoptr(json_t) argument = round_json(draw, error);
    if (argument == NULL)
        return false;
    g_autoptr(json_t) answer = ask(script, SCG_SCRIPT_PAIR, argument, error);
    if (answer == NULL)
        return script->open != NULL;
    draw->pairs = read_pairs(draw->field, answer, error);
    return draw->pairs != NULL;
}

static const json_t *find_named(const json_t *list, const char *name)
{
    for (size_t i = 0; i < json_array_size(list); i++)
        if (g_strcmp0(scg_json_string(json_array_get(list, i), "name"), name) == 0)
            return json_array_get(list, i);
    return NULL;
}

/* Only names are checked here. A value that does not fit makes a void game, with the reason. */
static json_t *read_claim(const ScgTournament *tournament, const json_t *claim, GError **error)
{
    json_t *params = json_object_get(claim, "params");
    bool empty = json_is_array(params) && json_array_size(params) == 0; /* Lua's {} */
    if (!json_is_object(params) && !empty)
        return scg_fail_null(error, SCG_ERROR_INVALID,
                             "a claim must be a table with params, and optionally family");
    const char *name = scg_json_string(claim, "family");
    if (name == NULL)
        name = g_array_index(tournament->plan->topics, ScgTopic, 0).family;
    const json_t *family = find_named(tournament->families, name);
    if (family == NULL)
        return scg_fail_null(error, SCG_ERROR_INVALID, "the lab has no family \"%.64s\"", name);
    const json_t *declared = json_object_get(family, "params");
    for (void *at = json_object_iter(params); at != NULL; at = json_object_iter_next(params, at))
        if (find_named(declared, json_object_iter_key(at)) == NULL)
            return scg_fail_null(error, SCG_ERROR_INVALID, "%s has no parameter \"%.64s\"", name,
                                 json_object_iter_key(at));
    bool proposed = json_object_size(params) < json_array_size(declared);
    if (tournament->plan->binary && !proposed)
        return scg_fail_null(error, SCG_ERROR_INVALID,
                             "the binary game needs a parameter of %s left to the proposer", name);
    g_autofree char *given = empty ? g_strdup("{}") : scg_json_text(params);
    return scg_topic_json(name, given, proposed);
}

static json_t *read_claims(const ScgTournament *tournament, const json_t *claims, GError **error)
{
    size_t count = json_array_size(claims);
    if (count == 0 || count > SCG_MAX_ENCOUNTERS)
        return scg_fail_null(error, SCG_ERROR_INVALID, "give a list of 1 to %d claims",
                             SCG_MAX_ENCOUNTERS);
    g_autoptr(json_t) topics = json_array();
    for (size_t i = 0; i < count; i++)
        if (json_array_append_new(topics,
                                  read_claim(tournament, json_array_get(claims, i), error)) != 0)
            return NULL;
    return g_steal_pointer(&topics);
}

bool scg_script_choose_claims(ScgScript *script, ScgDraw *draw, GError **error)
{
    const ScgMember *members = draw->field->members;
    const ScgPair *pairs = (const ScgPair *)draw->pairs->data;
    g_autoptr(json_t) argument = round_json(draw, error);
    if (argument == NULL)
        return false;
    json_t *named = json_array();
    for (guint board = 0; board < draw->pairs->len; board++)
        if (pairs[board].second != SCG_BYE)
            json_array_append_new(named, json_pack("[ss]", members[pairs[board].first].name,
                                                   members[pairs[board].second].name));
    json_object_set_new(argument, "pairs", named);
    g_autoptr(json_t) answer = ask(script, SCG_SCRIPT_CLAIMS, argument, error);
    if (answer == NULL)
        return script->open != NULL;
    if (json_array_size(answer) != json_array_size(named))
        return scg_fail(error, SCG_ERROR_INVALID,
                        "claims must return a list for each of the %zu pairs, and returned %zu",
                        json_array_size(named), json_array_size(answer));
    draw->topics = json_array();
    size_t read = 0;
    for (guint board = 0; board < draw->pairs->len; board++) {
        json_t *topics = pairs[board].second == SCG_BYE
                             ? json_null()
                             : read_claims(draw->tournament, json_array_get(answer, read++), error);
        if (json_array_append_new(draw->topics, topics) != 0) {
            g_prefix_error(error, "for pair %zu: ", read);
            return false;
        }
    }
    return true;
}
