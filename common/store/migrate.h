/* migrate.h - brings a database's schema up to this program's. */
#pragma once
#include "store/db.h"

/* Applies, all or none and under a lock, the NNN_name.sql files of `folder` that the database has
 * not had. A database that has had later ones is refused with SCG_ERROR_CONFLICT. */
G_GNUC_WARN_UNUSED_RESULT
bool scg_db_migrate(ScgDb *db, const char *folder, GError **error);
