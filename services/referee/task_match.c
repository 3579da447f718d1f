/* task_match.c - plays a match between two hosted avatars. */
#include "referee/task.h"

#include "play/player.h"

enum { MAX_ENCOUNTERS = 1000 };

static void encounter_clear(gpointer data)
{
    ScgEncounterSpec *spec = data;
    scg_value_unref(spec->given);
}

/* `parsed` borrows the parameters that earlier encounters gave, by their text. */
static bool read_encounter(ScgTask *task, const Scg__EncounterPlan *plan, GHashTable *parsed,
                           ScgEncounterSpec *spec, GError **error)
{
    if (plan->proposer >= SCG_SEATS)
        return scg_fail(error, SCG_ERROR_INVALID, "the proposer %u is not a seat", plan->proposer);
    spec->proposer = (int)plan->proposer;
    spec->family = scg_lab_family(task->lab, plan->family, error);
    if (spec->family == NULL)
        return false;
    const ScgEncounterSpec *same = g_hash_table_lookup(parsed, plan->given);
    if (same != NULL && same->family == spec->family) {
        spec->given = scg_value_ref(same->given);
        return true;
    }
    spec->given =
        scg_stock_params(task->stock, task->job, spec->family, plan->given, task->named, error);
    g_hash_table_insert(parsed, plan->given, spec);
    return spec->given != NULL;
}

static ScgMatch *open_match(ScgTask *task, const Scg__MatchTask *message, GError **error)
{
    size_t count = message->n_encounters;
    if (message->n_seats != SCG_SEATS || count == 0 || count > MAX_ENCOUNTERS)
        return scg_fail_null(error, SCG_ERROR_INVALID,
                             "the match has %zu seats and %zu encounters; give 2, and 1 to %d",
                             message->n_seats, count, MAX_ENCOUNTERS);
    g_autoptr(GArray) specs = g_array_new(false, true, sizeof(ScgEncounterSpec));
    g_array_set_clear_func(specs, encounter_clear);
    g_array_set_size(specs, (guint)count);
    ScgEncounterSpec *encounters = (ScgEncounterSpec *)specs->data;
    g_autoptr(GHashTable) parsed = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < count; i++)
        if (!read_encounter(task, message->encounters[i], parsed, &encounters[i], error))
            return NULL;

    gint64 time_ms = scg_lab_settings(task->lab)->move_time_ms;
    return scg_match_new(&(ScgMatchSpec){.seed = message->seed,
                                         .encounters = encounters,
                                         .encounter_count = count,
                                         .time_ms = {time_ms, time_ms},
                                         .host = &task->host});
}

static ScgPlayer *seat_player(ScgTask *task, const Scg__Seat *seat, GError **error)
{
    if (seat->identity[0] == '\0')
        return scg_fail_null(error, SCG_ERROR_INVALID, "a seat has no identity");
    g_autoptr(GBytes) source = scg_job_fetch_blob(task->job, seat->source, error);
    if (source == NULL)
        return NULL;
    const ScgLabSettings *settings = scg_lab_settings(task->lab);
    return scg_hosted_player_new(scg_stock_sandbox(task->stock),
                                 &(ScgHostedSpec){.identity = seat->identity,
                                                  .name = "avatar.lua",
                                                  .source = g_bytes_get_data(source, NULL),
                                                  .time_ms = settings->move_time_ms,
                                                  .memory_mb = settings->memory_mb});
}

static bool hold(ScgMatch *match, const Scg__Held *held, GError **error)
{
    bool verifier = held->position == SCG__ROLE__ROLE_VERIFIER;
    if (held->seat < SCG_SEATS && (verifier || held->position == SCG__ROLE__ROLE_FALSIFIER) &&
        scg_match_hold(match, held->claim, (int)held->seat,
                       verifier ? SCG_VERIFIER : SCG_FALSIFIER))
        return true;
    return scg_fail(error, SCG_ERROR_INVALID, "a held position has a wrong claim, seat or role");
}

static bool supply_held(ScgTask *task, ScgMatch *match, GError **error)
{
    size_t count = scg_match_claim_count(match);
    g_autofree const char **ids = g_new(const char *, count);
    for (size_t i = 0; i < count; i++)
        ids[i] = scg_match_claim_at(match, i)->id.text;
    g_autoptr(Scg__Envelope) envelope = scg_job_fetch_held(task->job, ids, count, error);
    if (envelope == NULL)
        return false;
    for (size_t i = 0; i < envelope->held_reply->n_positions; i++)
        if (!hold(match, envelope->held_reply->positions[i], error))
            return false;
    scg_match_resume(match);
    return true;
}

static bool play(ScgTask *task, ScgMatch *match, ScgPlayer *const *players, GError **error)
{
    if (task->broken != NULL)
        scg_match_void(match, task->broken->message);
    while (scg_match_state(match) != SCG_MATCH_OVER) {
        bool stepped = scg_match_state(match) == SCG_MATCH_NEEDS_HELD
                           ? supply_held(task, match, error)
                           : scg_play_step(match, players, error);
        if (!stepped || !scg_job_is_wanted(task->job, error))
            return false;
    }
    return true;
}

bool scg_task_match(ScgTask *task, const Scg__MatchTask *message, GError **error)
{
    g_autoptr(ScgMatch) match = open_match(task, message, error);
    if (match == NULL)
        return false;
    g_autoptr(ScgPlayer) first = seat_player(task, message->seats[0], error);
    g_autoptr(ScgPlayer) second =
        first != NULL ? seat_player(task, message->seats[1], error) : NULL;
    if (second == NULL || !play(task, match, (ScgPlayer *[]){first, second}, error))
        return false;
    g_autofree char *first_log = first->log(first);
    g_autofree char *second_log = second->log(second);
    return scg_task_report_match(task, match, (char *[]){first_log, second_log}, error);
}
