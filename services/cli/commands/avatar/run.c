#include "bridge/bridge.h"
#include "bridge/filler.h"
#include "cli/client/fields.h"
#include "cli/client/stored.h"
#include "cli/command.h"
#include "cli/output/output.h"

enum {
    /* The clocks of a batch all start together. So it grows only while a whole one takes less than
     * this share of the time for one prompt. */
    SAFE_SHARE = 100,
    MAX_BATCH = 32,
    RETRY_PAUSE_S = 2,
};

typedef struct {
    const char *lab;
    const char *name;
    ScgClient *client;
    ScgFiller *filler;
    ScgBridge *bridge;
    int batch;
    bool is_cut_off;
} Remote;

/* Goes on trying for as long as the deployment cannot be reached. */
static GString *exchange(Remote *remote, ScgPath path, const char *body, GError **error)
{
    for (;; g_usleep((gulong)RETRY_PAUSE_S * G_USEC_PER_SEC)) {
        g_autoptr(GError) failure = NULL;
        GString *reply = scg_client_exchange(remote->client, body != NULL ? "POST" : "GET", path,
                                             body, &failure);
        bool is_cut_off = reply == NULL &&
                          (failure->code == SCG_ERROR_UNAVAILABLE || failure->code == SCG_ERROR_IO);
        if (is_cut_off && !remote->is_cut_off)
            scg_note("%s; trying until it is back", failure->message);
        else if (reply != NULL && remote->is_cut_off)
            scg_note("Connected again.");
        remote->is_cut_off = is_cut_off;
        if (reply == NULL && !is_cut_off)
            g_propagate_error(error, g_steal_pointer(&failure));
        if (!is_cut_off)
            return reply;
    }
}

static json_t *exchange_json(Remote *remote, ScgPath path, const char *body, GError **error)
{
    g_autoptr(GString) reply = exchange(remote, path, body, error);
    return reply != NULL ? scg_json_parse(reply->str, reply->len, error) : NULL;
}

static char *fetch_value(void *remote, const char *hash, GError **error)
{
    GString *text = exchange(remote, SCG_PATH("/values/{}", hash), NULL, error);
    return text != NULL ? g_strchomp(g_string_free(text, false)) : NULL;
}

static void show_log(const Remote *remote)
{
    g_autofree char *log = g_strchomp(scg_bridge_take_log(remote->bridge));
    if (*log != '\0')
        scg_note("%s", log);
}

/* Returns the item for POST /answers. */
static json_t *ask(Remote *remote, const json_t *prompt, GError **error)
{
    g_autofree char *brief = scg_json_text(prompt);
    g_autofree char *line = scg_filler_fill(remote->filler, brief, error);
    if (line == NULL)
        return NULL;
    json_int_t id = scg_int_at(prompt, "id");
    g_autofree char *id_text = g_strdup_printf("%lld", id);
    g_autoptr(GError) failure = NULL;
    json_t *answer =
        scg_bridge_ask(remote->bridge, line, id_text, scg_int_at(prompt, "left_ms"), &failure);
    show_log(remote);
    if (answer != NULL)
        return json_pack("{sI so}", "id", id, "answer", answer);
    return json_pack("{sI ss}", "id", id, "failure",
                     failure->code == SCG_ERROR_TIMEOUT ? "timeout" : "crashed");
}

/* Sends `answers`, and empties it. */
static bool send_answers(Remote *remote, json_t *answers, GError **error)
{
    g_autoptr(json_t) body = json_pack("{sO}", "answers", answers);
    g_autofree char *text = scg_json_text(body);
    json_array_clear(answers);
    g_autoptr(GError) refusal = NULL;
    g_autoptr(json_t) reply = exchange_json(remote, SCG_PATH("/answers"), text, &refusal);
    if (g_error_matches(refusal, SCG_ERROR, SCG_ERROR_FORBIDDEN))
        return scg_fail(error, SCG_ERROR_FORBIDDEN, "%s", refusal->message);
    if (refusal != NULL)
        scg_note("An answer was refused: %s", refusal->message);
    const json_t *results = json_object_get(reply, "results");
    for (size_t i = 0; i < json_array_size(results); i++) {
        const json_t *result = json_array_get(results, i);
        if (g_str_equal(scg_text_at(result, "status"), "closed"))
            scg_note("The answer to prompt %lld came too late.", scg_int_at(result, "id"));
        else if (scg_json_string(result, "detail") != NULL)
            scg_note("An answer was refused: %s", scg_text_at(result, "detail"));
    }
    return true;
}

static bool answer_batch(Remote *remote, const json_t *prompts, GError **error)
{
    gint64 began = g_get_monotonic_time();
    bool is_quick = true;
    g_autoptr(json_t) answers = json_array();
    for (size_t i = 0; i < json_array_size(prompts); i++) {
        const json_t *prompt = json_array_get(prompts, i);
        json_t *answer = ask(remote, prompt, error);
        if (answer == NULL)
            return false;
        json_array_append_new(answers, answer);
        gint64 spent_ms = (g_get_monotonic_time() - began) / G_TIME_SPAN_MILLISECOND;
        is_quick = spent_ms * SAFE_SHARE < scg_int_at(prompt, "time_ms");
        if ((!is_quick || i + 1 == json_array_size(prompts)) &&
            !send_answers(remote, answers, error))
            return false;
    }
    if (!is_quick)
        remote->batch = 1;
    else if (json_array_size(prompts) == (size_t)remote->batch)
        remote->batch = MIN(2 * remote->batch, MAX_BATCH);
    return true;
}

static bool play(Remote *remote, GError **error)
{
    for (;;) {
        /* A program that crashed is started again before a prompt's clock runs. If that fails, so
         * will the prompt, and the log says why. */
        G_GNUC_UNUSED bool started = scg_bridge_start(remote->bridge, NULL);
        show_log(remote);
        g_autofree char *limit = g_strdup_printf("%d", remote->batch);
        g_autoptr(json_t) page =
            exchange_json(remote,
                          SCG_PATH("/prompts?lab={}&scholar={}&wait=30&limit={}", remote->lab,
                                   remote->name, limit),
                          NULL, error);
        if (page == NULL || !answer_batch(remote, json_object_get(page, "prompts"), error))
            return false;
    }
}

static bool run(ScgCli *cli, GError **error)
{
    g_autofree char *name = NULL;
    const GOptionEntry options[] = {
        {"name", 0, 0, G_OPTION_ARG_FILENAME, &name, "The scholar that it plays as", "NAME"},
        G_OPTION_ENTRY_NULL};
    if (!scg_cli_parse(cli, options, 2, G_MAXINT, error) || !scg_check_word("--name", name, error))
        return false;
    if (name == NULL)
        return scg_fail(error, SCG_ERROR_USAGE, "give the avatar a name, with --name");
    const char *lab = cli->arguments[0];
    g_autoptr(ScgClient) client = scg_client_for_lab(lab, error);
    g_autoptr(ScgBridge) bridge = scg_bridge_new(scg_launch_command, cli->arguments + 1, 0);
    if (client == NULL || !scg_bridge_check_start(bridge, error))
        return false;
    g_autoptr(json_t) entry = json_pack("{ss}", "kind", "remote");
    g_autoptr(json_t) entered =
        scg_client_send(client, "PUT", SCG_PATH("/labs/{}/avatars/{}", lab, name), entry, error);
    if (entered == NULL)
        return false;
    if (cli->json)
        scg_say_json(entered);
    scg_note("%s is in %s, and waits for its prompts. Ctrl-C stops it.", name, lab);

    Remote remote = {.lab = lab, .name = name, .client = client, .bridge = bridge, .batch = 1};
    g_autoptr(ScgFiller) filler = scg_filler_new(fetch_value, &remote);
    remote.filler = filler;
    return play(&remote, error);
}

const ScgCommand scg_command_avatar_run = {
    .name = "avatar run",
    .arguments = "LAB --name NAME -- COMMAND...",
    .summary = "Enter a program that runs on this machine, and play its prompts until stopped",
    .example = "scg avatar run min-basis --name mine -- python3 mine/avatar.py",
    .group = SCG_GROUP_ONLINE,
    .run = run,
};
