#include "rating/ranking.h"

/* Equal shares divide to the same double, so ties need no tolerance. */
static double merit(const ScgStanding *standing)
{
    return -(double)standing->record.faults / (double)standing->record.encounters;
}

const ScgRanking scg_ranking_faults = {
    .name = "faults",
    .summary = "The fewest faults for each encounter. A fault is a loss on a side that one chose.",
    .merit = merit,
    .measure = "passed",
    .out_of = "encounters",
    .bar_heading = "share without a fault",
};
