/* feats.h - who did what first on each claim, and who won against the crowd. */
#pragma once
#include "store/db.h"

/* Takes in the lab's games with ids in (after, upto]. */
G_GNUC_WARN_UNUSED_RESULT
bool scg_feats_record(ScgDb *db, gint64 lab_id, gint64 after, gint64 upto, GError **error);
