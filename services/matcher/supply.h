/* supply.h - where matches come from: follows the running tournaments, keeps their streams filled,
 * and shares what workers can take fairly between the labs. */
#pragma once
#include "matcher/job.h"
#include "matcher/streams.h"

typedef struct ScgSupply ScgSupply;

/* Borrows both. */
ScgSupply *scg_supply_new(ScgDb *db, ScgStreams *streams);
void scg_supply_free(ScgSupply *supply);

/* Reads which rounds are being played, and fills each stream that is missing. It goes on past a
 * tournament that fails, and gives the first error. */
G_GNUC_WARN_UNUSED_RESULT
bool scg_supply_survey(ScgSupply *supply, GError **error);

/* Adds at most `most` new jobs to `jobs`; the caller owns them, also after an error. Each goes to
 * the lab that has the fewest out. */
G_GNUC_WARN_UNUSED_RESULT
bool scg_supply_take(ScgSupply *supply, guint most, GPtrArray *jobs, GError **error);

/* Renews or releases every match that is out. */
G_GNUC_WARN_UNUSED_RESULT
bool scg_supply_apply(ScgSupply *supply, ScgEntryAction action, GError **error);
/* `jobs`, matches of one tournament, are stored. They are no longer out, even after an error. */
G_GNUC_WARN_UNUSED_RESULT
bool scg_supply_acknowledge(ScgSupply *supply, const GPtrArray *jobs, GError **error);
