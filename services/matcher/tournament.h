/* tournament.h - all that is fixed when a tournament starts. Threads share it. */
#pragma once
#include "base/hash.h"
#include "matcher/holdings.h"
#include "matcher/schedule.h"
#include "store/db.h"

typedef struct {
    gint64 scholar_id;
    gint32 avatar_version;
    ScgHash source;
} ScgEntrant;

typedef struct {
    gint64 id;
    gint64 lab_id;
    char *lab_name;
    char *bundle;
    char *rank_by;        /* as the lab's settings spell it */
    ScgSchedule *plan;    /* completed */
    ScgEntrant *entrants; /* by place */
    guint entrant_count;
    ScgHeldCache *held; /* the one part that changes, under its own lock */
} ScgTournament;

typedef struct {
    gint64 id;
    guint round; /* from 1 */
    guint board;
    guint places[2]; /* of the entrant in each seat */
} ScgMatch;

ScgTournament *scg_tournament_load(ScgDb *db, gint64 id, GError **error);
ScgTournament *scg_tournament_ref(ScgTournament *tournament);
void scg_tournament_unref(ScgTournament *tournament);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScgTournament, scg_tournament_unref)

/* `encounter` counts from 0. */
const ScgTopic *scg_tournament_topic(const ScgTournament *tournament, const ScgMatch *match,
                                     guint encounter);

/* The matches of `round` that are still to be played: an array of ScgMatch, in order of id. */
GArray *scg_tournament_queued(ScgDb *db, const ScgTournament *tournament, guint round,
                              GError **error);
