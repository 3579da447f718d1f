/* lookups.h - answers what workers ask while they play: blobs and held positions.
 *
 * While PostgreSQL is unavailable a request goes unanswered, and the worker repeats it. */
#pragma once
#include "matcher/workforce.h"

typedef struct ScgLookups ScgLookups;

/* Borrows both. */
ScgLookups *scg_lookups_new(ScgDb *db, zsock_t *router);
void scg_lookups_free(ScgLookups *lookups);

G_GNUC_WARN_UNUSED_RESULT
bool scg_lookups_send_blob(ScgLookups *lookups, GBytes *peer, const char *hash, GError **error);

/* Takes an envelope that holds a HeldRequest, to answer with the others. */
void scg_lookups_ask_held(ScgLookups *lookups, GBytes *peer, Scg__Envelope *envelope);
/* Answers them all from one query. */
G_GNUC_WARN_UNUSED_RESULT
bool scg_lookups_send_held(ScgLookups *lookups, const ScgWorkforce *workforce, GError **error);
