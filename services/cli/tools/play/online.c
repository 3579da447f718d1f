#include "cli/tools/play/online.h"

#include "cli/client/fields.h"
#include "cli/client/node_labels.h"
#include "cli/client/stored.h"
#include "cli/output/output.h"
#include "cli/output/settling_picture.h"
#include "cli/tools/play/players.h"
#include "value/json.h"

enum { PATIENCE_MS = 120000 };

typedef struct {
    ScgClient *client;
    const char *name;
    const ScgLab *lab;
    gint64 answered;
    bool input_ended;
    json_t *match; /* of the last prompt, or NULL */
} Session;

/* A copy of `json` with large values in place of their references. */
static json_t *fill_in(ScgClient *client, json_t *json, GError **error)
{
    if (scg_json_value_reference(json) != NULL || !(json_is_object(json) || json_is_array(json)))
        return scg_fetch_value(client, json, error);
    g_autoptr(json_t) copy = json_copy(json);
    for (size_t i = 0; i < json_array_size(json); i++)
        if (json_array_set_new(copy, i, fill_in(client, json_array_get(json, i), error)) != 0)
            return NULL;
    const char *key;
    json_t *member;
    json_object_foreach(json, key, member)
    {
        if (json_object_set_new(copy, key, fill_in(client, member, error)) != 0)
            return NULL;
    }
    return g_steal_pointer(&copy);
}

static void tell_clock(const json_t *prompt)
{
    if (scg_json_string(prompt, "refusal") != NULL)
        scg_note("That will not do: %s.", scg_json_string(prompt, "refusal"));
    json_int_t seconds = scg_int_at(prompt, "left_ms") / 1000;
    scg_note("\nMatch %lld, with %lld:%02lld:%02lld to answer.", scg_int_at(prompt, "match"),
             seconds / 3600, seconds / 60 % 60, seconds % 60);
}

static bool is_challenge(const json_t *match)
{
    return g_str_equal(scg_text_at(match, "format"), "challenge");
}

/* Only a challenge may be seen while it runs. */
static void draw_challenge(const Session *session)
{
    const char *claim = scg_json_string(session->match, "claim");
    if (is_challenge(session->match) && claim != NULL)
        scg_draw_settling(session->client, session->name, claim,
                          scg_int_at(session->match, "tournament"), scg_note);
}

/* A settling's matches are unlike others, so each says what it is. Play goes on without this. */
static void introduce_match(Session *session, json_int_t id)
{
    if (id == scg_int_at(session->match, "id"))
        return;
    g_autofree char *word = g_strdup_printf("%lld", id);
    json_decref(session->match);
    session->match = scg_client_get(session->client, SCG_PATH("/matches/{}", word), NULL);
    draw_challenge(session);
    if (scg_true_at(session->match, "poll"))
        scg_note("\nA settling asks for your position. No game is played yet; you will play only "
                 "on the side that you take.");
    else if (is_challenge(session->match) ||
             g_str_equal(scg_text_at(session->match, "format"), "settle"))
        scg_note("\nA settling game: you keep your side. You are out after two losses, and one "
                 "more for every two wins.");
}

static bool send_answer(Session *session, json_int_t id, const ScgValue *answer, GError **error)
{
    g_autofree char *text = answer != NULL ? scg_value_text(answer) : g_strdup("null");
    g_autofree char *body =
        g_strdup_printf("{\"answers\":[{\"id\":%lld,\"answer\":%s}]}", id, text);
    g_autoptr(GString) reply =
        scg_client_exchange(session->client, "POST", SCG_PATH("/answers"), body, error);
    g_autoptr(json_t) results =
        reply != NULL ? scg_json_parse(reply->str, reply->len, error) : NULL;
    if (results == NULL)
        return false;
    const json_t *result = json_array_get(json_object_get(results, "results"), 0);
    if (g_str_equal(scg_text_at(result, "status"), "closed"))
        scg_note("That came too late: the prompt has closed.");
    else if (scg_json_string(result, "detail") != NULL)
        scg_note("That will not do: %s.", scg_json_string(result, "detail"));
    session->answered++;
    return true;
}

static bool put(Session *session, json_t *prompt, GError **error)
{
    const ScgFamily *family = scg_lab_family(session->lab, scg_text_at(prompt, "family"), error);
    g_autoptr(json_t) whole = family != NULL ? fill_in(session->client, prompt, error) : NULL;
    g_autoptr(ScgValue) record = whole != NULL ? scg_value_from_json(whole, error) : NULL;
    if (record == NULL)
        return false;
    g_autoptr(GPtrArray) no_files = g_ptr_array_new();
    g_autoptr(ScgNodeNames) nodes =
        scg_fetch_node_names(session->client, session->name, json_object_get(prompt, "params"));
    introduce_match(session, scg_int_at(prompt, "match"));
    tell_clock(prompt);
    g_autoptr(ScgValue) answer =
        scg_human_ask(scg_text_at(prompt, "scholar"), family, &(ScgParams){no_files, nodes}, record,
                      &session->input_ended);
    /* Leaving is not resigning: the prompt waits for as long as its clock runs. */
    return session->input_ended || send_answer(session, scg_int_at(prompt, "id"), answer, error);
}

static bool find_running(const Session *session, bool *running, GError **error)
{
    g_autoptr(json_t) page =
        scg_client_get(session->client, SCG_PATH("/labs/{}/tournaments", session->name), error);
    const json_t *tournaments = json_object_get(page, "tournaments");
    *running = false;
    for (size_t i = 0; i < json_array_size(tournaments); i++)
        *running |= g_str_equal(scg_text_at(json_array_get(tournaments, i), "state"), "running");
    return page != NULL;
}

static bool play(Session *session, gint64 timeout_us, GError **error)
{
    gint64 idle_since = g_get_monotonic_time();
    bool told = false;
    bool running = true;
    while (!session->input_ended && running) {
        g_autoptr(json_t) page = scg_client_get(
            session->client, SCG_PATH("/prompts?lab={}&kind=person&limit=1&wait=1", session->name),
            error);
        json_t *prompt = json_array_get(json_object_get(page, "prompts"), 0);
        if (page == NULL || (prompt != NULL && !put(session, prompt, error)))
            return false;
        if (prompt != NULL) {
            idle_since = g_get_monotonic_time();
            told = false;
            continue;
        }
        if (session->answered > 0 && !find_running(session, &running, error))
            return false;
        if (timeout_us >= 0 && g_get_monotonic_time() - idle_since > timeout_us)
            break;
        if (running && !told)
            scg_note("\nWaiting for your turn. You may leave with Ctrl-C, and come back later.");
        told = true;
    }
    return true;
}

bool scg_play_online(const ScgCli *cli, const char *lab, gint64 timeout_us, GError **error)
{
    g_autoptr(ScgClient) client = scg_client_for_lab(lab, error);
    g_autoptr(ScgOpenLab) fetched = client != NULL ? scg_fetch_lab(client, lab, error) : NULL;
    if (fetched == NULL)
        return false;
    scg_client_set_patience(client, PATIENCE_MS);
    Session session = {.client = client, .name = lab, .lab = fetched->lab};
    bool played = play(&session, timeout_us, error);
    if (played && !session.input_ended)
        draw_challenge(&session);
    json_decref(session.match);
    if (!played)
        return false;
    g_autoptr(json_t) summary = json_pack("{sI}", "answered", (json_int_t)session.answered);
    if (cli->json)
        scg_say_json(summary);
    else
        scg_say("You gave %" G_GINT64_FORMAT " answer%s. `scg games %s --mine` lists your games "
                "once their tournament has ended.",
                session.answered, scg_plural(session.answered), lab);
    return true;
}
