/* records.h - keeps the table `ascent` for a lab that has an optimisation family. */
#pragma once
#include "belief/ladder.h"

/* Start from {0}. */
typedef struct {
    char *bundle;
    ScgOrder *order;
    ScgLadder *ladder;
} ScgRecords;

void scg_records_clear(ScgRecords *records);
size_t scg_records_bytes(const ScgRecords *records);

/* Follows the stored beliefs and feats. `bundle` is the hash of the lab's present one. */
G_GNUC_WARN_UNUSED_RESULT
bool scg_records_update(ScgRecords *records, ScgDb *db, gint64 lab_id, const char *bundle,
                        GError **error);
