/* task_match.c - plays a match as far as it can go without answers from outside. */
#include "referee/task.h"

#include "play/player.h"
#include "referee/outside.h"

/* An outside seat has no player. */
static bool open_seat(ScgTask *task, const Scg__Seat *seat, ScgPlayer **player, GError **error)
{
    if (seat->outside)
        return true;
    if (seat->identity[0] == '\0')
        return scg_fail(error, SCG_ERROR_INVALID, "a seat has no identity");
    g_autoptr(GBytes) source = scg_job_fetch_blob(task->job, seat->source, error);
    if (source == NULL)
        return false;
    ScgHostedSpec spec = {.identity = seat->identity,
                          .name = "avatar.lua",
                          .source = g_bytes_get_data(source, NULL),
                          .time_ms = scg_task_time_ms(task, seat),
                          .memory_mb = scg_lab_settings(task->lab)->memory_mb};
    *player = scg_hosted_player_new(scg_stock_sandbox(task->stock), &spec);
    return true;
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

static bool play(ScgTask *task, ScgMatch *match, bool trial, ScgPlayer *const *players,
                 GError **error)
{
    while (scg_match_state(match) != SCG_MATCH_OVER && !scg_play_is_parked(match, players)) {
        bool stepped = true;
        if (scg_match_state(match) == SCG_MATCH_ASKING)
            stepped = scg_play_step(match, players, error);
        else if (trial)
            scg_match_resume(match);
        else
            stepped = supply_held(task, match, error);
        if (!stepped || !scg_job_is_wanted(task->job, error))
            return false;
    }
    return true;
}

static char *log_of(ScgTask *task, const ScgPlayer *player)
{
    return player != NULL ? scg_task_own(task, player->log(player)) : "";
}

bool scg_task_match(ScgTask *task, const Scg__MatchTask *message, GError **error)
{
    size_t journal_size = 0;
    if (!scg_task_read_state(task, message->state, &journal_size, error))
        return false;
    g_autoptr(ScgMatch) match = scg_task_open_match(task, message, error);
    if (match == NULL ||
        (message->state.len > 0 &&
         !scg_match_replay(match, (const char *)message->state.data, journal_size, error)))
        return false;
    if (task->broken != NULL)
        scg_match_void(match, task->broken->message);
    g_autoptr(GHashTable) refusals = scg_outside_answer(match, message);

    g_autoptr(ScgPlayer) first = NULL;
    g_autoptr(ScgPlayer) second = NULL;
    if (!open_seat(task, message->seats[0], &first, error) ||
        !open_seat(task, message->seats[1], &second, error) ||
        !play(task, match, message->trial, (ScgPlayer *[]){first, second}, error))
        return false;
    char *logs[] = {log_of(task, first), log_of(task, second)};
    if (scg_match_state(match) != SCG_MATCH_OVER)
        return scg_outside_park(task, match, refusals, logs, error);
    return scg_task_report_match(task, match, logs, error);
}
