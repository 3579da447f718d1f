/* strength.h - the fixed point of the strength recurrence, on scholars numbered from 0. */
#pragma once
#include <glib.h>

/* Two scholars who have met, and all that each has scored against the other. */
typedef struct {
    guint32 first, second;
    double first_scored, second_scored;
    double draws; /* their encounters less the faults of both, if that is more than 0 */
} ScgPairScores;

/* No two meetings are of the same scholars, and every scholar is in one. */
typedef struct {
    const ScgPairScores *meetings;
    size_t meeting_count;
    size_t scholar_count;
} ScgPayoffs;

/* `strengths` holds a first guess in [0, 1] for each scholar, and gets the result. */
void scg_strength_solve(const ScgPayoffs *payoffs, double *strengths);
void scg_strength_printed(const ScgPayoffs *payoffs, double *strengths);
