/* contest.h - one simulated tournament. It keeps in memory what a deployment keeps in tables, and
 * leaves games, pairing, strength and belief to the services' own code. */
#pragma once
#include "cli/tools/simulation/crowd.h"
#include "game/binary.h"
#include "rating/evidence_counts.h"
#include "rating/tally.h"
#include "tournament/pairing.h"

/* One scholar on one claim. */
typedef struct {
    guint32 holds_since; /* a game, from 1; 0 if it holds nothing */
    bool taken;          /* whether it ever took a position */
    bool verifies;
} ScgStance;

/* One scholar against one opponent. */
typedef struct {
    ScgRecord record;
    guint matches;
} ScgRivalry;

/* The tally and the evidence counts know a scholar by its number plus one. */
typedef struct {
    const ScgCrowd *crowd;
    bool colluding;
    guint64 seed;
    ScgRandom random;
    guint round; /* those played */
    guint32 games;
    guint *byes;
    ScgRivalry *rivalries;
    ScgStance *stances;
    ScgClaimId *claim_ids;    /* by claim; empty until it is played */
    ScgTruth *verdicts;       /* by claim, where it is settled */
    ScgVerdictRecord *passes; /* by scholar */
    ScgTally *tally;
    ScgEvidenceCounts *counts;
} ScgContest;

ScgContest *scg_contest_new(const ScgCrowd *crowd, bool colluding, guint64 seed);
void scg_contest_free(ScgContest *contest);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScgContest, scg_contest_free)

/* Pairs and plays a round, and brings the strengths up to date. */
G_GNUC_WARN_UNUSED_RESULT
bool scg_contest_play_round(ScgContest *contest, GError **error);

/* A match with an encounter for each of these claims. */
ScgMatch *scg_contest_deal(ScgContest *contest, const guint *known_claims, size_t count);
/* Has the pair answer the match's open prompts. */
G_GNUC_WARN_UNUSED_RESULT
bool scg_contest_step(const ScgContest *contest, ScgMatch *match, ScgPair pair, GError **error);
/* As scg_match_games, but it fails if one is void. */
GPtrArray *scg_contest_games(const ScgMatch *match, GError **error);

ScgRivalry *scg_contest_rivalry(const ScgContest *contest, guint scholar, guint opponent);
ScgStance *scg_contest_stance(const ScgContest *contest, guint scholar, guint claim_index);
/* Ranked ScgStandings, with `strengths` (by scholar) in place of the tally's unless NULL. */
GArray *scg_contest_standings(const ScgContest *contest, const ScgRanking *by,
                              const double *strengths);
