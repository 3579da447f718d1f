/* tournaments.h - what the routes that start tournaments, or tell of them, share. */
#pragma once
#include "gateway/http/matchers.h"
#include "gateway/labs/labs.h"

/* What is told of the tournament `t`, in a list and alone. Every operator on the plan would unpack
 * its sweep again, so it is read once. $4 is whether the caller owns the lab: the seed would give
 * away the pairings and the opponents' seeds, and a void game's reason a move. */
#define SCG_TOURNAMENT_COLUMNS                                                                     \
    "t.id, l.name AS lab, t.lab_version, t.state, t.format, t.claims, p.game, p.family, p.cycles," \
    "CASE WHEN $4 OR t.ended_at IS NOT NULL AND game_is_public(t.id) THEN t.seed END AS seed,"     \
    "t.encounters, t.round, t.format <> 'challenge' AND p.ranked IS NOT FALSE AS ranked,"          \
    "t.rounds, t.entrants, t.hidden, (SELECT name FROM scholar WHERE id = t.against) AS against,"  \
    "(SELECT count(*) FROM entrant WHERE tournament_id = t.id) AS entrant_count,"                  \
    "(SELECT count(*) FROM entrant e JOIN avatar_version v USING (scholar_id)"                     \
    " WHERE tournament_id = t.id AND v.version = e.avatar_version"                                 \
    "   AND v.kind IN ('remote', 'person')) AS outsiders,"                                         \
    "CASE WHEN t.format IN ('settle', 'challenge') THEN (SELECT json_build_object("                \
    "    'claims', count(*), 'running', count(*) FILTER (WHERE s.state = 'running'),"              \
    "    'proved', count(*) FILTER (WHERE s.state = 'proved'),"                                    \
    "    'settled', count(*) FILTER (WHERE s.state = 'settled'),"                                  \
    "    'unsettled', count(*) FILTER (WHERE s.state = 'unsettled'),"                              \
    "    'upheld', count(*) FILTER (WHERE s.state = 'upheld'))"                                    \
    " FROM settling s WHERE tournament_id = t.id) END AS settlings,"                               \
    "t.matches_played, t.matches_planned, t.games, t.void_games,"                                  \
    "CASE WHEN $4 OR game_is_public(t.id) THEN t.void_reason END AS void_reason,"                  \
    "(SELECT min(name) FROM entrant JOIN scholar ON scholar.id = scholar_id"                       \
    " WHERE t.format = 'knockout' AND t.state = 'finished' AND tournament_id = t.id"               \
    "   AND beaten_in IS NULL AND (t.reason IS NULL OR NOT withdrawn)"                             \
    " HAVING count(*) = 1) AS winner,"                                                             \
    "t.warning, t.reason, t.created_at, t.starts_at, t.deadline, t.ended_at"
#define SCG_TOURNAMENT_TABLES                     \
    "tournament t JOIN lab l ON l.id = t.lab_id," \
    "    jsonb_to_record(t.plan) AS p (game text, family text, cycles integer, ranked boolean)"

bool scg_reply_tournament(ScgRequest *request, gint64 id, GError **error);
/* An ScgReplyHandler for a matcher's answer that names a tournament. */
bool scg_reply_obeyed(ScgRequest *request, const Scg__Reply *reply, GError **error);

/* Makes a checked plan (plan.h) of the request's `body`. */
typedef json_t *(*ScgPlanner)(ScgRequest *request, const ScgStoredLab *stored, const ScgLab *lab,
                              const json_t *body, GError **error);
/* Has a matcher start that plan, unless the body's `key` has started one already. */
bool scg_start_tournament(ScgRequest *request, ScgPlanner planner, GError **error);
