/* push.h - stores a lab, all or nothing. It compiles the lab, and runs none of its Lua. */
#pragma once
#include "base/json.h"
#include "store/db.h"

/* `files` is {PATH: TEXT}. Imports are taken at the versions stored now. `with_avatars` also enters
 * the house avatars. Returns {"name", "version", "changed", "avatars": [as scg_store_avatar]}, and
 * the lab's id in `lab_id`. */
json_t *scg_push_lab(ScgDb *db, const char *name, json_t *files, bool with_avatars, gint64 *lab_id,
                     GError **error);
