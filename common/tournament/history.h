/* history.h - what pairing has to remember of a tournament: who has met whom, and how it went. No
 * I/O. Scholars are numbered by their places, and equals stand in that order. */
#pragma once
#include "rating/ranking.h"

typedef struct ScgHistory ScgHistory;

/* Sums over the matches of two entrants. */
typedef struct {
    guint places[2]; /* the lower first */
    guint matches;
    ScgRecord records[2];
} ScgMeeting;

/* Takes `meetings`, an array of ScgMeeting, and ranks the `count` entrants by the ranking that is
 * so named. Sums of reals, and so the pairings, depend on the array's order. */
ScgHistory *scg_history_new(GArray *meetings, guint count, const char *rank_by);
void scg_history_free(ScgHistory *history);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScgHistory, scg_history_free)

guint scg_history_meetings(const ScgHistory *history, guint a, guint b);
/* What `a` has scored against `b`. */
double scg_history_payoff(const ScgHistory *history, guint a, guint b);
/* The scholar who stands at `index`, from 0. */
guint scg_history_ranked(const ScgHistory *history, guint index);
/* Borrowed, and without a name. */
const ScgStanding *scg_history_standing(const ScgHistory *history, guint scholar);
