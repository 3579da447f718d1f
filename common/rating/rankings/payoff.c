#include "rating/ranking.h"

static double merit(const ScgStanding *standing)
{
    return standing->record.payoff;
}

const ScgRanking scg_ranking_payoff = {
    .name = "payoff",
    .summary = "The points scored from others' faults.",
    .merit = merit,
    .tolerance = 1e-6, /* sums of margins carry rounding */
    .measure = "payoff",
};
