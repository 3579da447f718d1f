/* translations.h - follows the labs' reductions, and the beliefs on both their sides.
 *
 * Call these in a transaction that holds the meta-lab lock. */
#pragma once
#include "store/db.h"

/* Drops the pairs of reductions that have changed or gone, and begins those of new ones. */
G_GNUC_WARN_UNUSED_RESULT
bool scg_translations_renew(ScgDb *db, GError **error);

/* Reads a page of each cursor's changes of status: restates the pairs that they touch, and wants
 * the images of claims that were played for the first time. */
G_GNUC_WARN_UNUSED_RESULT
bool scg_translations_read_beliefs(ScgDb *db, GError **error);
