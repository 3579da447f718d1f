/* tally.h - what scholars have scored against each other, and the strengths that follow. No I/O. */
#pragma once
#include "rating/ranking.h"

typedef struct ScgTally ScgTally;

ScgTally *scg_tally_new(void);
void scg_tally_free(ScgTally *tally);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScgTally, scg_tally_free)

/* Adds what `scholar` did against `opponent`, and nothing of what the opponent did. They are two
 * different positive ids; the payoff is finite and not negative. */
void scg_tally_add(ScgTally *tally, int scholar, int opponent, const ScgRecord *record);
/* Says where the next solve starts from. It changes the time taken, and not the result. */
void scg_tally_guess(ScgTally *tally, int scholar, double strength);

/* Finds the strengths to 1e-9, starting from the last ones, and the circles. */
void scg_tally_solve(ScgTally *tally);
/* The same by the recurrence as the paper prints it, for comparison only. */
void scg_tally_solve_printed(ScgTally *tally);

/* As of the last solve, without name or rank. An unknown scholar has never played. */
ScgStanding scg_tally_standing(const ScgTally *tally, int scholar);
/* Those who have played, in the order in which they were first added. */
size_t scg_tally_count(const ScgTally *tally);
ScgStanding scg_tally_standing_at(const ScgTally *tally, size_t index);
/* Roughly the memory that it holds. */
size_t scg_tally_bytes(const ScgTally *tally);
