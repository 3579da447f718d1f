/* quota.h - what an account may still store, and have computed. */
#pragma once
#include "store/db.h"

/* Fails with SCG_ERROR_FORBIDDEN, and says how to mend it, if a quota of the account's is full. */
G_GNUC_WARN_UNUSED_RESULT
bool scg_quota_check(ScgDb *db, gint64 account, GError **error);

/* Adds to what the account has stored; unless that quota is full, which fails likewise. */
G_GNUC_WARN_UNUSED_RESULT
bool scg_quota_store(ScgDb *db, gint64 account, size_t bytes, GError **error);
