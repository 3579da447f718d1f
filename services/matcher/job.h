/* job.h - one piece of work for a worker, from its queueing until its result is stored. No I/O. */
#pragma once
#include "bus/bus.h"
#include "matcher/tournament.h"

typedef struct {
    /* A match... */
    ScgTournament *tournament;
    ScgMatch match;
    gint64 changes; /* the lab's, from no earlier than the match's pairing */
    /* ...or, where `tournament` is NULL, an image that a service waits for. */
    Scg__Envelope *request;
    GBytes *asker;
    char *target_lab;

    Scg__Envelope *result; /* a Result that has been checked; NULL until there is one */
    size_t result_bytes;
    guint kills; /* workers that died with this job and no other */
    guint failures;
    gint64 not_before; /* the pause after a failure */
    bool suspect;      /* a worker died with it, so from now on it runs alone */
} ScgJob;

ScgJob *scg_job_new_match(ScgTournament *tournament, const ScgMatch *match, gint64 changes);
/* Takes `request`, which holds an EnterImage with a task. */
ScgJob *scg_job_new_image(Scg__Envelope *request, GBytes *asker, const char *target_lab);
void scg_job_free(ScgJob *job);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScgJob, scg_job_free)

/* Queues the job's Job message, as scg_bus_send does. */
bool scg_job_send(const ScgJob *job, guint64 id, zsock_t *router, GBytes *worker);

/* Gives a match the result that no worker could: one void game for each encounter. */
void scg_job_make_void(ScgJob *job, const char *reason);

/* Of a match that has its result. */
const Scg__MatchResult *scg_job_outcome(const ScgJob *job);
const ScgEntrant *scg_job_entrant(const ScgJob *job, guint seat);
guint scg_game_seat(const Scg__Game *game, Scg__Role role);
Scg__Role scg_role_opposite(Scg__Role role);
/* As PostgreSQL spells it; NULL for none. */
const char *scg_role_side(Scg__Role role);
