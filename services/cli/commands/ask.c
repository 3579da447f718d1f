#include "cli/client/fields.h"
#include "cli/client/given.h"
#include "cli/client/stored.h"
#include "cli/client/tournament.h"
#include "cli/output/claim_words.h"
#include "cli/output/derived_verdict.h"
#include "cli/output/output.h"
#include "cli/output/status_words.h"
#include "value/json.h"

enum { MOST_SHOWN = 5 };

typedef struct {
    ScgClient *client;
    const char *lab;
    const ScgFamily *family;
    const ScgParams *params;
    json_t *body;
    bool complete; /* every parameter is given */
} Question;

static json_t *look_up(const Question *question, GError **error)
{
    return scg_client_send(question->client, "POST", SCG_PATH("/labs/{}/questions", question->lab),
                           question->body, error);
}

/* What the answer's truth rests on; "" for nothing, as when it hangs on an untested reduction. */
static const char *grounds_of(const json_t *answer)
{
    bool derived = scg_true_at(answer, "derived");
    return scg_text_at(derived ? json_object_get(answer, "derived_verdict") : answer, "grounds");
}

/* Where parameters are left out, only a true claim says what they are. */
static bool settles(const Question *question, const json_t *answer)
{
    const json_t *truth = json_object_get(answer, "truth");
    return *grounds_of(answer) != '\0' &&
           (question->complete ? json_is_boolean(truth) : json_is_true(truth));
}

static const json_t *best_of(const json_t *reply)
{
    return json_array_get(json_object_get(reply, "answers"), 0);
}

/* Only a proof or a settled verdict needs no more play; but luck can win a game with secret moves,
 * so there a belief is all that play could give. */
static bool is_enough(const Question *question, const json_t *answer)
{
    const char *grounds = grounds_of(answer);
    return settles(question, answer) &&
           (g_str_equal(grounds, "proof") || g_str_equal(grounds, "settled") ||
            scg_family_has_secrets(question->family));
}

/* Returns the tournament. */
static json_t *start_play(const Question *question, GError **error)
{
    g_autofree char *key = g_uuid_string_random();
    g_autoptr(json_t) body =
        json_pack("{ss ss s{}}", "key", key, "family", scg_family_name(question->family), "params");
    if (!scg_send_params(question->client, question->params, body, error))
        return NULL;
    return scg_client_send(question->client, "POST", SCG_PATH("/labs/{}/asks", question->lab), body,
                           error);
}

/* The answer stands without this, so a failure only leaves it out. */
static void note_why_unsettled(const Question *question, const char *id, const json_t *tournament)
{
    const json_t *counts = json_object_get(tournament, "settlings");
    if (scg_int_at(counts, "proved") + scg_int_at(counts, "settled") > 0)
        return;
    g_autoptr(json_t) page =
        scg_client_get(question->client, SCG_PATH("/tournaments/{}/settlings?limit=1", id), NULL);
    const json_t *settling = json_array_get(json_object_get(page, "settlings"), 0);
    if (scg_json_string(settling, "reason") != NULL)
        scg_note("Play could not settle it: %s.", scg_text_at(settling, "reason"));
}

static bool wait_for_play(const Question *question, const json_t *started, gint64 timeout_us,
                          GError **error)
{
    scg_send_labels(question->client, question->lab, question->params);
    g_autofree char *id = g_strdup_printf("%lld", scg_int_at(started, "id"));
    scg_note("The crowd has not settled this yet. Its avatars play it in tournament %s.", id);
    g_autoptr(json_t) ended = scg_wait_for_tournament(question->client, id, timeout_us, error);
    if (ended == NULL)
        return false;
    if (scg_json_string(ended, "void_reason") != NULL)
        scg_note("Warning: a game was void: %s", scg_text_at(ended, "void_reason"));
    note_why_unsettled(question, id, ended);
    return true;
}

static bool fill_in_witness(ScgClient *client, const json_t *answer, GError **error)
{
    const json_t *moves = json_object_get(json_object_get(answer, "witness"), "moves");
    for (size_t i = 0; i < json_array_size(moves); i++) {
        json_t *move = json_array_get(moves, i);
        json_t *value = scg_fetch_value(client, json_object_get(move, "value"), error);
        if (value == NULL)
            return false;
        json_object_set_new(move, "value", value);
    }
    return true;
}

static void print_witness(const Question *question, const json_t *witness)
{
    const json_t *moves = json_object_get(witness, "moves");
    if (json_array_size(moves) > 0)
        scg_say("The witness, by %s in game %lld:", scg_text_at(witness, "by"),
                scg_int_at(witness, "game"));
    g_autoptr(json_t) families = scg_lab_families_json(scg_family_lab(question->family));
    for (size_t i = 0; i < json_array_size(moves); i++) {
        const json_t *move = json_array_get(moves, i);
        const char *point = scg_text_at(move, "point");
        g_autoptr(ScgValue) value = scg_value_from_json(json_object_get(move, "value"), NULL);
        g_autofree char *text =
            value == NULL ? NULL
                          : scg_node_names_write(question->params->nodes,
                                                 scg_point_expects(families, point), value);
        scg_say("  %s = %s", point, text != NULL ? text : "null");
    }
}

static void print_answer(const Question *question, ScgClaimWords *words, const json_t *answer)
{
    g_autofree char *claim =
        scg_claim_in_words(words, question->lab, json_object_get(answer, "claim"));
    if (scg_true_at(answer, "derived")) {
        g_autofree char *how =
            scg_derived_verdict_words(json_object_get(answer, "derived_verdict"));
        scg_say("%s is %s.", claim, how);
        return;
    }
    g_autofree char *status = scg_status_words(answer);
    scg_say("%s is %s.", claim, status);
    const char *grounds = scg_text_at(answer, "grounds");
    const json_t *belief = json_object_get(answer, "belief");
    json_int_t games = scg_int_at(answer, "games");
    if (json_is_number(belief) && !g_str_equal(grounds, "proof") &&
        !g_str_equal(grounds, "settled"))
        scg_say("The belief in it is %.2f after %lld game%s, with no proof.",
                json_number_value(belief), games, scg_plural(games));
}

/* The answer stands without this, so a failure only leaves it out. */
static void print_implying(const Question *question, ScgClaimWords *words, const char *id)
{
    g_autoptr(json_t) other =
        scg_client_get(question->client, SCG_PATH("/labs/{}/claims/{}", question->lab, id), NULL);
    if (other == NULL)
        return;
    g_autofree char *claim =
        scg_claim_in_words(words, question->lab, json_object_get(other, "claim"));
    g_autofree char *status = scg_status_words(other);
    scg_say("The %s claim %s is %s.",
            g_str_has_suffix(scg_text_at(other, "status"), "-true") ? "stronger" : "weaker", claim,
            status);
}

static void print_answers(const Question *question, const json_t *reply)
{
    const json_t *answers = json_object_get(reply, "answers");
    bool settled = settles(question, best_of(reply));
    g_autoptr(ScgClaimWords) words = scg_claim_words_new(question->client);
    if (!settled)
        scg_say("The crowd has no answer.");
    for (size_t i = 0; i < MIN(json_array_size(answers), MOST_SHOWN); i++) {
        const json_t *answer = json_array_get(answers, i);
        if (settled && !settles(question, answer))
            break;
        print_answer(question, words, answer);
        const char *implied_by = scg_json_string(answer, "implied_by");
        if (question->complete && implied_by != NULL)
            print_implying(question, words, implied_by);
        if (settled && i == 0)
            print_witness(question, json_object_get(answer, "witness"));
    }
}

static json_t *ask(const Question *question, bool may_play, gint64 timeout_us, GError **error)
{
    g_autoptr(json_t) held = look_up(question, error);
    if (held == NULL || !may_play || is_enough(question, best_of(held)))
        return g_steal_pointer(&held);
    g_autoptr(GError) refusal = NULL;
    g_autoptr(json_t) started = start_play(question, &refusal);
    if (started != NULL)
        return wait_for_play(question, started, timeout_us, error) ? look_up(question, error)
                                                                   : NULL;
    if (!settles(question, best_of(held)))
        return scg_fail_null(error, refusal->code,
                             "the crowd holds no answer, and it could not be asked: %s",
                             refusal->message);
    scg_note("This is only believed, and could not be settled: %s", refusal->message);
    return g_steal_pointer(&held);
}

static json_t *question_body(const ScgOpenLab *lab, const Question *question, GError **error)
{
    g_autoptr(ScgValue) given = scg_params_record(question->params);
    g_autoptr(ScgValue) bound = scg_open_lab_bind(lab, question->family, given, false, error);
    if (bound == NULL)
        return NULL;
    g_autofree char *text = scg_params_text(bound, NULL);
    json_t *params = scg_json_parse(text, strlen(text), error);
    return params == NULL ? NULL
                          : json_pack("{ss so}", "family", scg_family_name(question->family),
                                      "params", params);
}

static bool run(ScgCli *cli, GError **error)
{
    g_auto(GStrv) given = NULL;
    g_autofree char *family_name = NULL;
    g_autofree char *timeout = NULL;
    gboolean no_play = false;
    const GOptionEntry options[] = {SCG_PARAM_OPTION(given),
                                    SCG_FAMILY_OPTION(family_name),
                                    {"no-play", 0, 0, G_OPTION_ARG_NONE, &no_play,
                                     "Answer only from what is already held", NULL},
                                    SCG_TIMEOUT_OPTION(timeout),
                                    G_OPTION_ENTRY_NULL};
    gint64 timeout_us = 0;
    if (!scg_cli_parse(cli, options, 1, 1, error) || !scg_read_timeout(timeout, &timeout_us, error))
        return false;
    const char *name = cli->arguments[0];
    g_autoptr(ScgClient) client = scg_client_for_lab(name, error);
    g_autoptr(ScgOpenLab) lab = client != NULL ? scg_fetch_lab(client, name, error) : NULL;
    const ScgFamily *family = lab != NULL ? scg_lab_family(lab->lab, family_name, error) : NULL;
    g_autoptr(ScgParams) params =
        family != NULL ? scg_params_read(family, given, false, error) : NULL;
    if (params == NULL)
        return false;
    Question question = {client, name, family, params,
                         .complete = params->given->len == scg_family_param_count(family)};
    g_autoptr(json_t) body = question.body = question_body(lab, &question, error);
    g_autoptr(json_t) reply = body != NULL ? ask(&question, !no_play, timeout_us, error) : NULL;
    if (reply == NULL || !fill_in_witness(client, best_of(reply), error))
        return false;
    if (cli->json)
        scg_say_json(reply);
    else
        print_answers(&question, reply);
    cli->exit_code = !settles(&question, best_of(reply));
    return true;
}

const ScgCommand scg_command_ask = {
    .name = "ask",
    .arguments = "LAB",
    .summary = "Get the crowd's answer to a claim, or the parameters that make it true",
    .example = "scg ask min-basis --param g=@edges.csv\nscg ask prime --param n=3571",
    .group = SCG_GROUP_ONLINE,
    .run = run,
};
