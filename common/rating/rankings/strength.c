#include "rating/ranking.h"

static double merit(const ScgStanding *standing)
{
    return standing->strength;
}

const ScgRanking scg_ranking_strength = {
    .name = "strength",
    .summary = "From 0 to 1. A win counts for more against the strong.",
    .merit = merit,
    .tolerance = 2e-9, /* each strength is good to 1e-9 */
    .measure = "strength",
};
