#include "runner/hand_in.h"

#include "base/log.h"
#include "base/paths.h"
#include "play/player.h"
#include "runner/jail.h"

enum {
    /* Somebody is waiting: a prompt has at most this long, and none is put after this long. */
    PATIENCE_MS = 3000,
    SANDBOX_CHILDREN = 4,
    SHOWN_FILES = 10,
    SHOWN_LOG_CHARACTERS = 2000,
    AVATAR_SEAT = 0,
};

typedef struct {
    ScgHandIn *hand_in;
    const ScgThreadPool *pool;
    ScgLab *lab;
    ScgSandbox *sandbox;
    ScgJail jail;
    ScgPlayer *avatar;
    gint64 time_ms;
} Trial;

static void trial_clear(Trial *trial)
{
    g_clear_pointer(&trial->avatar, scg_player_free);
    json_decref(trial->jail.package);
    scg_sandbox_free(trial->sandbox);
    g_clear_pointer(&trial->lab, scg_lab_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Trial, trial_clear)

void scg_hand_in_free(void *data)
{
    ScgHandIn *hand_in = data;
    g_free(hand_in->source);
    g_free(hand_in->bundle);
    g_free(hand_in->refusal);
    g_ptr_array_unref(hand_in->warnings);
    g_free(hand_in);
}

/* `what`, and under it the end of the avatar's log, unless that only says the same. */
static char *with_log(const Trial *trial, const char *what, const char *message)
{
    g_autofree char *log = g_strchomp(trial->avatar->log(trial->avatar));
    if (strchr(log, '\n') == NULL && (*log == '\0' || strstr(log, message) != NULL))
        return g_strconcat(what, message, NULL);
    glong surplus = MAX(g_utf8_strlen(log, -1) - SHOWN_LOG_CHARACTERS, 0);
    return g_strconcat(what, message, "\n", g_utf8_offset_to_pointer(log, surplus), NULL);
}

/* The usual causes are a command that looks in the wrong folder, and a script from Windows. */
static char *describe_files(json_t *files)
{
    GString *text = g_string_new("The command starts in a folder that holds:");
    const char *path = NULL;
    json_t *file = NULL;
    size_t count = 0;
    json_object_foreach(files, path, file)
    {
        const char *content = json_string_value(file);
        if ((g_str_has_prefix(content, "#!") || g_str_has_suffix(path, ".sh")) &&
            content[strcspn(content, "\r\n")] == '\r') {
            g_string_printf(text, "%s has Windows line ends (CRLF); save it with LF.", path);
            break;
        }
        if (++count <= SHOWN_FILES + 1)
            g_string_append_printf(text, " %s", count <= SHOWN_FILES ? path : "...");
    }
    return g_string_free(text, false);
}

/* These two set the trial's avatar, or say why it does not play. An error is ours. */

static bool start_stored(Trial *trial, GError **error)
{
    ScgHandIn *hand_in = trial->hand_in;
    trial->jail = (ScgJail){scg_json_parse(hand_in->source, strlen(hand_in->source), error),
                            scg_lab_settings(trial->lab)->memory_mb, hand_in->private_folders};
    if (trial->jail.package == NULL)
        return false;
    ScgBridge *bridge = scg_bridge_new(scg_jail_launch, &trial->jail, trial->jail.memory_mb);
    scg_bridge_stop_on(bridge, scg_thread_pool_stop_fd(trial->pool));
    trial->avatar = scg_program_player_new(bridge, NULL, NULL);
    g_autoptr(GError) failure = NULL;
    if (scg_bridge_start(bridge, &failure))
        return true;
    if (failure->code == SCG_ERROR_UNAVAILABLE)
        return scg_fail(error, SCG_ERROR_UNAVAILABLE, "%s", failure->message);
    if (!scg_jail_probe(hand_in->private_folders, error))
        return false;
    g_autofree char *what = with_log(trial, "it never read a prompt: ", failure->message);
    g_autofree char *files = describe_files(json_object_get(trial->jail.package, "files"));
    if (failure->code == SCG_ERROR_CRASHED && scg_bridge_last_status(bridge) == 0)
        g_ptr_array_add(hand_in->warnings, g_steal_pointer(&what));
    else
        hand_in->refusal = g_strconcat(what, "\n", files, NULL);
    g_clear_pointer(&trial->avatar, scg_player_free);
    return true;
}

static bool start_hosted(Trial *trial, GError **error)
{
    ScgHandIn *hand_in = trial->hand_in;
    ScgHostedSpec spec = {"hand-in", "avatar.lua", hand_in->source, trial->time_ms,
                          scg_lab_settings(trial->lab)->memory_mb};
    g_autoptr(GError) failure = NULL;
    if (scg_hosted_check(trial->sandbox, &spec, trial->lab, hand_in->warnings, &failure))
        trial->avatar = scg_hosted_player_new(trial->sandbox, &spec);
    else if (failure->code == SCG_ERROR_UNAVAILABLE)
        return scg_fail(error, SCG_ERROR_UNAVAILABLE, "%s", failure->message);
    else if (failure->code == SCG_ERROR_TIMEOUT && spec.time_ms == PATIENCE_MS)
        g_ptr_array_add(hand_in->warnings,
                        g_strdup_printf("it did not load within the trial's %d ms; does it loop?",
                                        PATIENCE_MS));
    else
        hand_in->refusal = g_strconcat("it does not load: ", failure->message, NULL);
    return true;
}

static void answer_at_random(ScgMatch *match, const ScgPrompt *prompt)
{
    ScgReply reply = {0};
    scg_reply_at_random(prompt, &reply);
    if (!scg_play_answer(match, prompt, reply.value, NULL))
        scg_match_fail(match, prompt->id, SCG_ENDED_VOID, "no random answer was legal");
    scg_value_unref(reply.value);
    g_clear_error(&reply.error);
}

/* Returns whether the trial goes on. */
static bool ask_avatar(const Trial *trial, ScgMatch *match, const ScgPrompt *prompt)
{
    const ScgValue *place =
        scg_value_field(prompt->record, prompt->game != NULL ? "point" : "kind");
    g_autofree char *where = g_strdup_printf("in a trial against random it failed at \"%s\": ",
                                             scg_value_as_text(place));
    ScgReply reply = {0};
    trial->avatar->answer(trial->avatar, &prompt, 1, &reply);
    g_autoptr(ScgValue) answer = reply.value;
    g_autoptr(GError) fault = reply.error;
    if (fault == NULL && answer == NULL && prompt->kind == SCG_PROMPT_POSITION)
        scg_fail(&fault, SCG_ERROR_INVALID, "it gave no position, which forfeits the encounter");
    if (fault == NULL && scg_play_answer(match, prompt, answer, &fault))
        return true;
    g_autofree char *message =
        fault->code == SCG_ERROR_TIMEOUT
            ? g_strdup_printf("%s; does it loop? In a game it has %" G_GINT64_FORMAT " ms",
                              fault->message, scg_lab_settings(trial->lab)->move_time_ms)
            : g_strdup(fault->message);
    if (fault->code != SCG_ERROR_UNAVAILABLE)
        g_ptr_array_add(trial->hand_in->warnings, with_log(trial, where, message));
    return false;
}

/* Each side proposes once. A fault only warns: the trial's claims may be unlike the owner's. */
static void play(const Trial *trial, const ScgFamily *family)
{
    g_autoptr(ScgValue) given = scg_value_record(NULL, NULL, 0);
    ScgEncounterSpec encounters[] = {{.family = family, .given = given, .proposer = 0},
                                     {.family = family, .given = given, .proposer = 1}};
    g_autoptr(ScgMatch) match =
        scg_match_new(&(ScgMatchSpec){.seed = 1,
                                      .encounters = encounters,
                                      .encounter_count = G_N_ELEMENTS(encounters),
                                      .time_ms = {trial->time_ms, trial->time_ms},
                                      .host = scg_sandbox_host(trial->sandbox),
                                      .game = scg_lab_settings(trial->lab)->game});
    gint64 end = g_get_monotonic_time() + PATIENCE_MS * G_TIME_SPAN_MILLISECOND;
    while (scg_match_state(match) != SCG_MATCH_OVER && g_get_monotonic_time() < end &&
           !scg_thread_pool_is_stopping(trial->pool)) {
        g_autoptr(GPtrArray) prompts = g_ptr_array_new();
        for (int seat = 0; seat < SCG_SEATS; seat++)
            scg_match_prompts(match, seat, prompts);
        const ScgPrompt *prompt = prompts->len > 0 ? prompts->pdata[0] : NULL;
        if (prompt == NULL)
            scg_match_resume(match);
        else if (prompt->seat != AVATAR_SEAT)
            answer_at_random(match, prompt);
        else if (!ask_avatar(trial, match, prompt))
            return;
    }
}

static bool try(ScgHandIn *hand_in, const ScgThreadPool *pool, GError **error)
{
    g_autofree char *program = scg_path_program("scg-sandbox");
    g_auto(Trial)
        trial = {.hand_in = hand_in,
                 .pool = pool,
                 .lab = scg_lab_from_bundle(hand_in->bundle, strlen(hand_in->bundle), error),
                 .sandbox = scg_sandbox_new(program, SANDBOX_CHILDREN)};
    if (trial.lab == NULL)
        return false;
    trial.time_ms = MIN(scg_lab_settings(trial.lab)->move_time_ms, PATIENCE_MS);
    if (!(hand_in->is_stored ? start_stored : start_hosted)(&trial, error))
        return false;
    /* Only referees can call the externs that workers serve. */
    g_auto(GStrv) needs = scg_lab_needs(trial.lab);
    const ScgFamily *family = scg_lab_family(trial.lab, NULL, NULL);
    if (trial.avatar != NULL && family != NULL && needs[0] == NULL)
        play(&trial, family);
    return true;
}

void scg_hand_in_try(void *data, const ScgThreadPool *pool)
{
    ScgHandIn *hand_in = data;
    g_autoptr(GError) error = NULL;
    hand_in->was_tried = try(hand_in, pool, &error);
    if (!hand_in->was_tried)
        scg_log("could not try an avatar: %s", error->message);
}
