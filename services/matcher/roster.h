/* roster.h - keeps the table `worker` fresh, from workers' Hellos. */
#pragma once
#include "bus/bus.h"
#include "store/db.h"

typedef struct ScgRoster ScgRoster;

ScgRoster *scg_roster_new(void);
void scg_roster_free(ScgRoster *roster);

/* Takes an envelope that holds a verified Hello. */
void scg_roster_note(ScgRoster *roster, Scg__Envelope *envelope, gint64 key_id, gint64 referee_id);
/* Writes, and forgets, what has been noted. */
G_GNUC_WARN_UNUSED_RESULT
bool scg_roster_save(ScgRoster *roster, ScgDb *db, GError **error);
