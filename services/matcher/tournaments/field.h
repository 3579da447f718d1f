/* field.h - enters a tournament's scholars, and reads them as they stand now. */
#pragma once
#include "store/db.h"
#include "tournament/field.h"

/* Enters the scholars who are eligible and not yet entered, and gives their `count`. Their places
 * come from the names and the seed alone, so another deployment draws the same; but those who are
 * `seeded` stand in the order of their strengths. */
G_GNUC_WARN_UNUSED_RESULT
bool scg_field_admit(ScgDb *db, gint64 tournament_id, bool seeded, guint *count, GError **error);

ScgPlayingField *scg_field_load(ScgDb *db, gint64 tournament_id, GError **error);
/* Stores that those who are newly `beaten` were so in `round`. */
G_GNUC_WARN_UNUSED_RESULT
bool scg_field_store_beaten(ScgDb *db, gint64 tournament_id, const ScgPlayingField *field,
                            guint round, GError **error);
