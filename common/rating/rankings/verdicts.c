#include "rating/ranking.h"

/* A count and not a share, or it would pay to answer only on easy claims. */
static double merit(const ScgStanding *standing)
{
    return (double)standing->verdicts.passed;
}

const ScgRanking scg_ranking_verdicts = {
    .name = "verdicts",
    .summary = "The settled claims on which a scholar took the winning side before any game, beat "
               "another user there, and still stands.",
    .reads_verdicts = true,
    .merit = merit,
    .measure = "passed",
    .out_of = "decided",
    .bar_heading = "share passed",
};
