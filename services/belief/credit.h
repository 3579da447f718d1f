/* credit.h - what reputation rests on: each scholar's stances, and its first encounters. */
#pragma once
#include "store/db.h"

/* Takes in the lab's games with ids in (after, upto]. Their order does not matter. */
G_GNUC_WARN_UNUSED_RESULT
bool scg_credit_record(ScgDb *db, gint64 lab_id, gint64 after, gint64 upto, GError **error);
