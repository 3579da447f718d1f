#include "cli/client/tournament.h"

#include "cli/client/fields.h"
#include "cli/client/settlings.h"
#include "cli/client/stored.h"
#include "cli/output/output.h"

#include <unistd.h>

enum { FIRST_PAUSE_MS = 10, LONGEST_PAUSE_MS = 200, OUTAGE_PATIENCE_MS = 60000 };
/* A service that dies is started again, which is no news. */
enum { MISSING_GRACE_S = 2 };

bool scg_read_timeout(const char *text, gint64 *microseconds, GError **error)
{
    *microseconds = -1;
    if (text == NULL)
        return true;
    char *end;
    double seconds = g_ascii_strtod(text, &end);
    if (end == text || *end != '\0' || !(seconds >= 0 && seconds <= 1e9))
        return scg_fail(error, SCG_ERROR_USAGE, "--timeout is \"%s\"; give a number of seconds",
                        text);
    *microseconds = (gint64)(seconds * G_TIME_SPAN_SECOND);
    return true;
}

void scg_note_warning(const json_t *tournament)
{
    if (scg_json_string(tournament, "warning") != NULL)
        scg_note("Warning: %s", scg_text_at(tournament, "warning"));
}

void scg_note_missing_services(const json_t *tournament)
{
    g_autofree char *missing = scg_join_at(tournament, "missing_services", " or ");
    if (*missing != '\0' && !scg_true_at(tournament, "settled"))
        scg_note("No %s is running, and the tournament may wait for one; see `scg status`.",
                 missing);
    const json_t *offers = json_object_get(tournament, "missing_offers");
    for (size_t i = 0; i < json_array_size(offers); i++) {
        const char *offer = json_string_value(json_array_get(offers, i));
        scg_note("The tournament waits for a worker that offers \"%s\". Start one: scg worker run "
                 "--bus ADDRESS --offer %s -- COMMAND",
                 offer, offer);
    }
    g_autofree char *silent = scg_join_at(tournament, "waiting_for", ", ");
    if (*silent != '\0')
        scg_note("The tournament waits for %s. To make them forfeit: scg tournament end-wait %lld",
                 silent, scg_int_at(tournament, "id"));
}

static bool is_over(const json_t *tournament)
{
    return scg_json_string(tournament, "ended_at") != NULL;
}

static double share_played(const json_t *tournament)
{
    double played = (double)scg_int_at(tournament, "matches_played");
    double planned = (double)scg_int_at(tournament, "matches_planned");
    const json_t *settlings = json_object_get(tournament, "settlings");
    if (json_is_object(settlings)) {
        planned = (double)scg_int_at(settlings, "claims");
        played = planned - (double)scg_int_at(settlings, "running");
    }
    return is_over(tournament) ? 1 : MIN(0.99, played / MAX(planned, 1));
}

/* Free it with g_free. */
static char *stage_words(const json_t *tournament)
{
    if (g_str_equal(scg_text_at(tournament, "state"), "scheduled"))
        return g_strdup_printf("starts at %s", scg_text_at(tournament, "starts_at"));
    const json_t *settlings = json_object_get(tournament, "settlings");
    json_int_t claims = scg_int_at(settlings, "claims");
    if (json_is_object(settlings))
        return g_strdup_printf("%lld of %lld claim%s decided",
                               scg_int_at(settlings, "proved") + scg_int_at(settlings, "settled") +
                                   scg_int_at(settlings, "upheld"),
                               claims, scg_plural(claims));
    json_int_t matches = scg_int_at(tournament, "matches_played");
    if (scg_int_at(tournament, "rounds") == 0)
        return g_strdup_printf("%lld match%s", matches, matches == 1 ? "" : "es");
    return g_strdup_printf("round %lld of %lld", scg_int_at(tournament, "round"),
                           scg_int_at(tournament, "rounds"));
}

static char *progress_words(const json_t *tournament)
{
    json_int_t games = scg_int_at(tournament, "games");
    g_autofree char *stage = stage_words(tournament);
    if (!is_over(tournament))
        return g_strdup_printf("%s, %lld game%s", stage, games, scg_plural(games));
    return g_strdup_printf("%lld game%s%s", games, scg_plural(games),
                           scg_true_at(tournament, "settled") ? ""
                                                              : "; bringing beliefs up to date");
}

typedef struct {
    ScgProgress bar;
    gint64 all_running_at;
    bool told_of_missing;
} Watch;

static void show_progress(Watch *watch, const json_t *tournament, gint64 now)
{
    if (json_array_size(json_object_get(tournament, "missing_services")) == 0 &&
        json_array_size(json_object_get(tournament, "missing_offers")) == 0 &&
        json_array_size(json_object_get(tournament, "waiting_for")) == 0) {
        watch->all_running_at = now;
        watch->told_of_missing = false;
    }
    g_autofree char *words = progress_words(tournament);
    if (watch->told_of_missing && !isatty(STDERR_FILENO))
        return; /* a log would fill with the same line */
    if (watch->told_of_missing ||
        now - watch->all_running_at < MISSING_GRACE_S * G_TIME_SPAN_SECOND) {
        scg_progress_show(&watch->bar, share_played(tournament), "%s", words);
        return;
    }
    scg_progress_end(&watch->bar, share_played(tournament), "%s", words);
    scg_note_missing_services(tournament);
    watch->told_of_missing = true;
}

json_t *scg_wait_for_tournament(ScgClient *client, const char *id, gint64 timeout_us,
                                GError **error)
{
    Watch watch = {.all_running_at = g_get_monotonic_time()};
    gint64 deadline = timeout_us >= 0 ? watch.all_running_at + timeout_us : G_MAXINT64;
    scg_client_set_patience(client, OUTAGE_PATIENCE_MS);
    scg_client_set_deadline(client, timeout_us >= 0 ? deadline : 0);
    for (gulong pause_ms = FIRST_PAUSE_MS;; pause_ms = MIN(pause_ms + 5, LONGEST_PAUSE_MS)) {
        g_autoptr(json_t) tournament =
            scg_client_get(client, SCG_PATH("/tournaments/{}", id), error);
        if (tournament == NULL)
            return NULL;
        gint64 now = g_get_monotonic_time();
        bool caught_up = scg_true_at(tournament, "settled");
        if (caught_up || now >= deadline) {
            g_autofree char *words = progress_words(tournament);
            scg_progress_end(&watch.bar, share_played(tournament), "%s", words);
            if (caught_up)
                return g_steal_pointer(&tournament);
            if (!watch.told_of_missing)
                scg_note_missing_services(tournament);
            return scg_fail_null(error, SCG_ERROR_TIMEOUT,
                                 "the time to wait is up, but tournament %s goes on; follow it "
                                 "with `scg tournament wait %s`",
                                 id, id);
        }
        show_progress(&watch, tournament, now);
        g_usleep(pause_ms * G_TIME_SPAN_MILLISECOND);
    }
}

static void print_tournament(const json_t *tournament)
{
    json_int_t games = scg_int_at(tournament, "games");
    json_int_t scholars = scg_int_at(tournament, "entrant_count");
    scg_say("Tournament %lld in %s: %s, %lld game%s.", scg_int_at(tournament, "id"),
            scg_text_at(tournament, "lab"), scg_text_at(tournament, "state"), games,
            scg_plural(games));
    g_autofree char *stage = stage_words(tournament);
    const char *seed = scg_json_string(tournament, "seed");
    bool settles = json_is_object(json_object_get(tournament, "settlings"));
    g_autofree char *claims = g_strdup_printf(
        ", %s claims of %s", scg_text_at(tournament, "claims"), scg_text_at(tournament, "family"));
    scg_say("  %s, %s, %lld scholar%s%s%s%s", scg_text_at(tournament, "format"), stage, scholars,
            scg_plural(scholars), settles ? "" : claims, seed != NULL ? ", seed " : "",
            seed != NULL ? seed : "");
    if (scg_json_string(tournament, "deadline") != NULL)
        scg_say("  The deadline for avatars: %s", scg_text_at(tournament, "deadline"));
    if (scg_json_string(tournament, "winner") != NULL)
        scg_say("  The winner: %s", scg_text_at(tournament, "winner"));
    if (scg_json_string(tournament, "reason") != NULL)
        scg_say("  It ended early: %s", scg_text_at(tournament, "reason"));
}

void scg_report_tournament(const ScgCli *cli, const json_t *tournament)
{
    if (cli->json)
        scg_say_json(tournament);
    else
        print_tournament(tournament);
    json_int_t voids = scg_int_at(tournament, "void_games");
    if (voids > 0)
        scg_note("Warning: %lld void game%s, which nobody lost. The first: %s", voids,
                 scg_plural(voids), scg_text_at(tournament, "void_reason"));
    else if (scg_json_string(tournament, "void_reason") != NULL)
        scg_note("Warning: a scholar could not be asked for its position: %s",
                 scg_text_at(tournament, "void_reason"));
}

void scg_report_end(ScgCli *cli, ScgClient *client, const json_t *tournament)
{
    scg_report_tournament(cli, tournament);
    scg_report_settlings(cli, client, tournament);
    if (g_str_equal(scg_text_at(tournament, "state"), "cancelled") &&
        scg_json_string(tournament, "reason") != NULL)
        cli->exit_code = 1;
}

bool scg_follow_tournament(ScgCli *cli, ScgClient *client, const json_t *started, bool waits,
                           gint64 timeout_us, GError **error)
{
    g_autofree char *id = g_strdup_printf("%lld", scg_int_at(started, "id"));
    scg_note_warning(started);
    if (!waits) {
        scg_report_tournament(cli, started);
        scg_note_missing_services(started);
        bool open = g_str_equal(scg_text_at(started, "format"), "open");
        if (!cli->json)
            scg_note("%s %s",
                     open ? "Stop it with: scg tournament cancel"
                          : "Follow it with: scg tournament wait",
                     id);
        return true;
    }
    scg_note("Started tournament %s.", id);
    g_autoptr(json_t) ended = scg_wait_for_tournament(client, id, timeout_us, error);
    if (ended == NULL)
        return false;
    if (scg_json_string(started, "warning") == NULL)
        scg_note_warning(ended);
    scg_report_end(cli, client, ended);
    return true;
}

bool scg_amend_tournament(const ScgCli *cli, ScgClient *client, const char *action,
                          const json_t *body, GError **error)
{
    g_autoptr(json_t) tournament = scg_client_send(
        client, "POST", SCG_PATH("/tournaments/{}/{}", cli->arguments[0], action), body, error);
    if (tournament != NULL)
        scg_report_tournament(cli, tournament);
    return tournament != NULL;
}

bool scg_amend_scholars(ScgCli *cli, const char *action, GError **error)
{
    if (!scg_cli_parse(cli, NULL, 1, G_MAXINT, error) ||
        !scg_check_id("ID", cli->arguments[0], error))
        return false;
    g_autoptr(json_t) body = json_pack("{s[]}", "scholars");
    for (int i = 1; i < cli->count; i++) {
        if (!scg_check_word("SCHOLAR", cli->arguments[i], error))
            return false;
        json_array_append_new(json_object_get(body, "scholars"), json_string(cli->arguments[i]));
    }
    g_autoptr(ScgClient) client = scg_client_new(error);
    return client != NULL && scg_amend_tournament(cli, client, action, body, error);
}
