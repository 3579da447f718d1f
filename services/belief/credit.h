/* credit.h - stores what reputation rests on. */
#pragma once
#include "belief/stances.h"
#include "store/db.h"

/* Brings `claim_side` up to date for `claims`, a set as claim_set.h has it. */
G_GNUC_WARN_UNUSED_RESULT
bool scg_credit_store_sides(ScgDb *db, gint64 lab_id, const ScgStances *stances, GHashTable *claims,
                            GError **error);

/* Takes the lab's games with ids in (after, upto] into `first_encounter`. */
G_GNUC_WARN_UNUSED_RESULT
bool scg_credit_add_encounters(ScgDb *db, gint64 lab_id, gint64 after, gint64 upto, GError **error);
