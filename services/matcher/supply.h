/* supply.h - where matches come from: follows the running tournaments, and shares what workers can
 * take fairly between their labs. */
#pragma once
#include "matcher/lane.h"
#include "matcher/relay.h"

typedef struct ScgSupply ScgSupply;

/* Borrows all three. A tournament's matches stay queued while `relay` cannot serve its lab. */
ScgSupply *scg_supply_new(ScgDb *db, ScgStreams *streams, const ScgRelay *relay);
void scg_supply_free(ScgSupply *supply);

/* Reads which tournaments have queued matches. It goes on past one that fails to load, and gives
 * the first error. */
G_GNUC_WARN_UNUSED_RESULT
bool scg_supply_survey(ScgSupply *supply, GError **error);

/* Adds at most `most` new jobs to `jobs`; the caller owns them, also after an error. Those that a
 * person waits for come first. Otherwise each goes to the lab with the least
 * `load` (see scg_job_count), and is added to that. */
G_GNUC_WARN_UNUSED_RESULT
bool scg_supply_take(ScgSupply *supply, guint most, GHashTable *load, GPtrArray *jobs,
                     GError **error);

/* Renews or releases every match that is out. */
G_GNUC_WARN_UNUSED_RESULT
bool scg_supply_apply(ScgSupply *supply, ScgEntryAction action, GError **error);
/* Acknowledges or releases `jobs`, of one tournament. They are no longer out, even after an error.
 */
G_GNUC_WARN_UNUSED_RESULT
bool scg_supply_let_go(ScgSupply *supply, ScgEntryAction action, const GPtrArray *jobs,
                       GError **error);
