/* blob.h - text that is stored once, under its hash. */
#pragma once
#include "base/hash.h"
#include "store/db.h"

/* Stores the UTF-8 `body` unless it is there, and gives its `hash`. If it is new it counts towards
 * the quota of `account` (0 for none), and is refused when that is full. */
G_GNUC_WARN_UNUSED_RESULT
bool scg_blob_put_for(ScgDb *db, gint64 account, const char *body, ScgHash *hash, GError **error);
/* The same for what has been played, which is never refused. Adds its size to `added` if it is new.
 */
G_GNUC_WARN_UNUSED_RESULT
bool scg_blob_put_counted(ScgDb *db, const char *body, gint64 *added, GError **error);
/* The text, to free with g_free; or SCG_ERROR_NOT_FOUND. */
char *scg_blob_get(ScgDb *db, const char *hash, GError **error);
