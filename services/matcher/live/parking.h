/* parking.h - matches that wait for outside seats. Each is kept in PostgreSQL with its open
 * prompts, holds no worker, and is forgotten by the database once it is finished or cancelled. */
#pragma once
#include "matcher/workers/job.h"

/* `jobs` have a checked Parked result, and the caller's transaction has just parked their
 * matches. */
G_GNUC_WARN_UNUSED_RESULT
bool scg_parking_store(ScgDb *db, const GPtrArray *jobs, GError **error);

/* What a parked match's next step starts from. */
typedef struct ScgResumption ScgResumption;

/* A table from each of `match_ids` (gint64) that has been parked to its ScgResumption. The keys are
 * pointers to gint64, and belong to the values. */
GHashTable *scg_parking_load(ScgDb *db, const GArray *match_ids, GError **error);
void scg_resumption_free(ScgResumption *resumption);

/* Lends `task` its state and answers. */
void scg_resumption_fill(const ScgResumption *resumption, Scg__MatchTask *task);
