/* accounting.h - what jobs cost, and whose quota is full. Costs are summed in memory and saved once
 * a second, so play never waits for them, and a matcher that is killed forgets a second's worth. */
#pragma once
#include "matcher/workers/job.h"
#include "service/service.h"

typedef struct ScgAccounting ScgAccounting;

/* Borrows `service`. */
ScgAccounting *scg_accounting_new(ScgService *service);
void scg_accounting_free(ScgAccounting *accounting);

/* Of a job that has ended, in whatever way. In a tournament's match, each scholar's account pays
 * for the time that its avatar thought and the room that its answers take. The account of the job's
 * share pays the rest. */
void scg_accounting_charge(ScgAccounting *accounting, const ScgJob *job);
/* Has `scg status` name the account as being over `limit`. See scg_limit_reached. */
void scg_accounting_report(ScgAccounting *accounting, gint64 account, const char *limit);

/* Saves the costs and the settings' quotas, and reads which are full. */
G_GNUC_WARN_UNUSED_RESULT
bool scg_accounting_save(ScgAccounting *accounting, GError **error);
/* Whether the account's own quota was full at the last save. */
bool scg_accounting_is_full(const ScgAccounting *accounting, gint64 account);
