#include "matcher/job.h"

ScgJob *scg_job_new_match(ScgTournament *tournament, const ScgMatch *match, gint64 changes)
{
    ScgJob *job = g_new0(ScgJob, 1);
    job->tournament = scg_tournament_ref(tournament);
    job->match = *match;
    job->changes = changes;
    return job;
}

ScgJob *scg_job_new_image(Scg__Envelope *request, GBytes *asker, const char *target_lab)
{
    ScgJob *job = g_new0(ScgJob, 1);
    job->request = request;
    job->asker = g_bytes_ref(asker);
    job->target_lab = g_strdup(target_lab);
    return job;
}

void scg_job_free(ScgJob *job)
{
    if (job == NULL)
        return;
    scg_tournament_unref(job->tournament);
    g_clear_pointer(&job->request, scg_envelope_free);
    g_clear_pointer(&job->result, scg_envelope_free);
    g_bytes_unref(job->asker);
    g_free(job->target_lab);
    g_free(job);
}

static bool send_message(Scg__Job *message, zsock_t *router, GBytes *worker)
{
    Scg__Envelope envelope = SCG__ENVELOPE__INIT;
    envelope.body_case = SCG__ENVELOPE__BODY_JOB;
    envelope.job = message;
    return scg_bus_send(router, worker, &envelope);
}

static bool send_match(const ScgJob *job, Scg__Job *message, zsock_t *router, GBytes *worker)
{
    const ScgSchedule *plan = job->tournament->plan;
    char identities[2][24];
    Scg__Seat seats[2] = {SCG__SEAT__INIT, SCG__SEAT__INIT};
    for (guint seat = 0; seat < 2; seat++) {
        const ScgEntrant *entrant = scg_job_entrant(job, seat);
        seats[seat].identity = (char *)scg_db_int_text(identities[seat], entrant->scholar_id);
        seats[seat].source = (char *)entrant->source.text;
    }
    g_autofree Scg__EncounterPlan *encounters = g_new(Scg__EncounterPlan, plan->encounters);
    g_autofree Scg__EncounterPlan **listed = g_new(Scg__EncounterPlan *, plan->encounters);
    for (guint i = 0; i < plan->encounters; i++) {
        const ScgTopic *topic = scg_tournament_topic(job->tournament, &job->match, i);
        listed[i] = &encounters[i];
        scg__encounter_plan__init(listed[i]);
        encounters[i].family = topic->family;
        encounters[i].given = topic->given;
        encounters[i].proposer = i % 2;
    }
    Scg__MatchTask task = SCG__MATCH_TASK__INIT;
    task.seed = scg_schedule_match_seed(plan, job->match.round, job->match.board);
    task.n_seats = 2;
    task.seats = (Scg__Seat *[]){&seats[0], &seats[1]};
    task.n_encounters = plan->encounters;
    task.encounters = listed;

    Scg__Job filled = *message;
    filled.lab = job->tournament->bundle;
    filled.task_case = SCG__JOB__TASK_MATCH;
    filled.match = &task;
    return send_message(&filled, router, worker);
}

bool scg_job_send(const ScgJob *job, guint64 id, zsock_t *router, GBytes *worker)
{
    Scg__Job message = SCG__JOB__INIT;
    message.id = id;
    if (job->tournament != NULL)
        return send_match(job, &message, router, worker);
    const Scg__EnterImage *asked = job->request->request->enter_image;
    message.lab = asked->metalab;
    message.task_case = SCG__JOB__TASK_IMAGE;
    message.image = asked->task;
    return send_message(&message, router, worker);
}

/* A copy that is freed like an envelope from the bus. */
static Scg__Envelope *copy_envelope(const Scg__Envelope *envelope)
{
    g_autofree guint8 *packed = g_malloc(scg__envelope__get_packed_size(envelope));
    return scg__envelope__unpack(NULL, scg__envelope__pack(envelope, packed), packed);
}

void scg_job_make_void(ScgJob *job, const char *reason)
{
    guint count = job->tournament->plan->encounters;
    g_autofree Scg__Game *games = g_new(Scg__Game, count);
    g_autofree Scg__Game **listed = g_new(Scg__Game *, count);
    for (guint i = 0; i < count; i++) {
        listed[i] = &games[i];
        scg__game__init(listed[i]);
        games[i].encounter = i + 1;
        games[i].ended = SCG__ENDING__ENDING_VOID;
        games[i].margin = 1;
        games[i].moves = "[]";
        games[i].reason = (char *)reason;
    }
    Scg__MatchResult outcome = SCG__MATCH_RESULT__INIT;
    outcome.n_games = count;
    outcome.games = listed;
    Scg__Result result = SCG__RESULT__INIT;
    result.outcome_case = SCG__RESULT__OUTCOME_MATCH;
    result.match = &outcome;
    Scg__Envelope envelope = SCG__ENVELOPE__INIT;
    envelope.body_case = SCG__ENVELOPE__BODY_RESULT;
    envelope.result = &result;
    g_clear_pointer(&job->result, scg_envelope_free);
    job->result = copy_envelope(&envelope);
}

const Scg__MatchResult *scg_job_outcome(const ScgJob *job)
{
    return job->result->result->match;
}

const ScgEntrant *scg_job_entrant(const ScgJob *job, guint seat)
{
    return &job->tournament->entrants[job->match.places[seat]];
}

guint scg_game_seat(const Scg__Game *game, Scg__Role role)
{
    return role == SCG__ROLE__ROLE_VERIFIER ? game->verifier : 1 - game->verifier;
}

Scg__Role scg_role_opposite(Scg__Role role)
{
    return role == SCG__ROLE__ROLE_VERIFIER ? SCG__ROLE__ROLE_FALSIFIER : SCG__ROLE__ROLE_VERIFIER;
}

const char *scg_role_side(Scg__Role role)
{
    static const char *const sides[] = {NULL, "verifier", "falsifier"};
    return sides[role];
}
