/* outcomes.h - reads a lab's games of its present epoch, summed for each pair of scholars. */
#pragma once
#include "belief/stances.h"
#include "rating/evidence_counts.h"
#include "store/db.h"

/* Those with ids in (after, upto]. */
PGresult *scg_outcomes_between(ScgDb *db, gint64 lab_id, gint64 after, gint64 upto, GError **error);
/* Those on `claims`, an array argument, with ids up to `upto`. */
PGresult *scg_outcomes_on(ScgDb *db, gint64 lab_id, const char *claims, gint64 upto,
                          GError **error);

const char *scg_outcomes_claim(const PGresult *outcomes, int row);
void scg_outcomes_add(const PGresult *outcomes, ScgEvidenceCounts *counts, ScgStances *stances);
