#include "rating/suspicion.h"

#include <math.h>
#include <stdbool.h>
#include <stdlib.h>

static const double FALSE_ALARMS = 0.01;
static const double AS_STRONG = 0.1;
/* After enough games any difference is significant, so it must also be large. */
static const double LEAST_RATIO = 2;
static const double LEAST_EXCESS = 0.25;

static const double LEAST_SCORING = 1.0 / 3;

/* One scholar, against everyone. */
typedef struct {
    size_t first_row, rows;
    double encounters, faults, opponents_faults;
} Career;

typedef struct {
    const ScgOpposition *rows;
    size_t count;
    Career *careers;
} Table;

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

static double share_of(double part, double encounters)
{
    return part / fmax(1, encounters);
}

static int compare_opponents(const void *wanted, const void *row)
{
    guint a = *(const guint *)wanted, b = ((const ScgOpposition *)row)->opponent;
    return (a > b) - (a < b);
}

static bool has_withstood(const Table *table, guint scholar, guint opponent)
{
    const Career *career = &table->careers[scholar];
    const ScgOpposition *row = bsearch(&opponent, table->rows + career->first_row, career->rows,
                                       sizeof *row, compare_opponents);
    return row != NULL && (double)row->faults < LEAST_EXCESS * (double)row->encounters;
}

/* Whether the opponent of `other` is a fair yardstick for the opponent of `one`. */
static bool is_as_strong(const Table *table, const ScgOpposition *other, const ScgOpposition *one)
{
    const Career *peer = &table->careers[other->opponent], *own = &table->careers[one->opponent];
    /* A ring lifts its member's strength, perhaps above everyone's, but takes no fault off it. */
    if (other->strength < one->strength - AS_STRONG &&
        share_of(peer->faults, peer->encounters) > share_of(own->faults, own->encounters))
        return false;
    /* A weak scholar who has met only its like has few faults too. It must have shown its strength:
     * by catching others out, or against this very opponent. */
    return share_of(peer->opponents_faults, peer->encounters) >=
               LEAST_SCORING * share_of(own->opponents_faults, own->encounters) ||
           has_withstood(table, other->opponent, one->opponent);
}

static bool stands_out(const Table *table, ScgSuspicion *suspicion)
{
    const ScgOpposition *one = &table->rows[suspicion->row];
    double share = share_of((double)one->faults, (double)one->encounters);
    if (share < LEAST_EXCESS)
        return false;
    const Career *career = &table->careers[one->scholar];
    for (size_t i = 0; i < career->rows; i++) {
        const ScgOpposition *other = &table->rows[career->first_row + i];
        if (other != one && is_as_strong(table, other, one)) {
            suspicion->faults += other->faults;
            suspicion->encounters += other->encounters;
        }
    }
    double usual = share_of((double)suspicion->faults, (double)suspicion->encounters);
    if (share < usual * LEAST_RATIO || share < usual + LEAST_EXCESS)
        return false;
    suspicion->chance = chance_of(one, suspicion);
    return suspicion->chance * (double)table->count < FALSE_ALARMS;
}

static Career *sum_careers(const ScgOpposition *rows, size_t count)
{
    guint last = 0;
    for (size_t i = 0; i < count; i++)
        last = MAX(last, MAX(rows[i].scholar, rows[i].opponent));
    Career *careers = g_new0(Career, (size_t)last + 1);
    for (size_t i = 0; i < count; i++) {
        Career *career = &careers[rows[i].scholar];
        if (career->rows++ == 0)
            career->first_row = i;
        career->encounters += (double)rows[i].encounters;
        career->faults += (double)rows[i].faults;
        careers[rows[i].opponent].opponents_faults += (double)rows[i].faults;
    }
    return careers;
}

GArray *scg_find_suspicions(const ScgOpposition *rows, size_t count)
{
    g_autofree Career *careers = sum_careers(rows, count);
    Table table = {rows, count, careers};
    GArray *found = g_array_new(false, false, sizeof(ScgSuspicion));
    for (size_t row = 0; row < count; row++) {
        ScgSuspicion suspicion = {.row = row};
        if (stands_out(&table, &suspicion))
            g_array_append_val(found, suspicion);
    }
    return found;
}
