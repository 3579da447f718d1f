#include "rating/suspicion.h"

#include <math.h>

static const double FALSE_ALARMS = 0.01;
static const double AS_STRONG = 0.1;
/* After enough games any difference is significant, so it must also be large. */
static const double LEAST_RATIO = 2;
static const double LEAST_EXCESS = 0.25;

static double log_choose(double n, double k)
{
    int sign = 0;
    return lgamma_r(n + 1, &sign) - lgamma_r(k + 1, &sign) - lgamma_r(n - k + 1, &sign);
}

/* Fisher's exact test: the chance that at least so many of all the faults fall to `one`. */
static double chance_of(const ScgOpposition *one, const ScgSuspicion *rest)
{
    gint64 faults = one->faults + rest->faults;
    double all = log_choose((double)(one->encounters + rest->encounters), (double)faults);
    double chance = 0, term = 1;
    for (gint64 k = one->faults; k <= MIN(faults, one->encounters) && term > chance * 1e-12; k++) {
        term = exp(log_choose((double)one->encounters, (double)k) +
                   log_choose((double)rest->encounters, (double)(faults - k)) - all);
        chance += term;
    }
    return chance;
}

bool scg_suspect(const ScgOpposition *opponents, size_t count, size_t which, size_t questions,
                 ScgSuspicion *suspicion)
{
    const ScgOpposition *one = &opponents[which];
    double share = (double)one->faults / (double)MAX(1, one->encounters);
    if (share < LEAST_EXCESS)
        return false;
    *suspicion = (ScgSuspicion){0};
    /* A ring lifts its member's strength, perhaps above everyone's, but takes no fault off it. */
    for (size_t i = 0; i < count; i++) {
        if (i != which && (opponents[i].strength >= one->strength - AS_STRONG ||
                           opponents[i].fault_share <= one->fault_share)) {
            suspicion->faults += opponents[i].faults;
            suspicion->encounters += opponents[i].encounters;
        }
    }
    double usual = (double)suspicion->faults / (double)MAX(1, suspicion->encounters);
    if (share < usual * LEAST_RATIO || share < usual + LEAST_EXCESS)
        return false;
    suspicion->chance = chance_of(one, suspicion);
    return suspicion->chance * (double)questions < FALSE_ALARMS;
}
