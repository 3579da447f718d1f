/* claims.h - gathers claims, and stores those that are new. */
#pragma once
#include "bus/bus.h"
#include "store/db.h"

typedef struct ScgClaimBatch ScgClaimBatch;

ScgClaimBatch *scg_claim_batch_new(void);
void scg_claim_batch_free(ScgClaimBatch *batch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScgClaimBatch, scg_claim_batch_free)

/* Borrows `claim`, which has been verified. A repeat is passed over. */
void scg_claim_batch_add(ScgClaimBatch *batch, const Scg__Claim *claim, gint64 lab_id);
G_GNUC_WARN_UNUSED_RESULT
bool scg_claim_batch_store(ScgClaimBatch *batch, ScgDb *db, GError **error);
