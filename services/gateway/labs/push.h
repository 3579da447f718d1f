/* push.h - stores a lab, all or nothing. It compiles the lab, and runs none of its Lua. */
#pragma once
#include "gateway/http/request.h"

/* Stores the request's lab, which is new or the caller's. `body` is {"files": {PATH: TEXT},
 * "with_avatars", "base_version"}. Imports are taken at the versions stored now. Returns {"name",
 * "version", "changed", "epoch", "games_to_rejudge", "avatars": [as scg_store_scholar]}, and the
 * lab's id in `lab_id`. */
json_t *scg_push_lab(const ScgRequest *request, const json_t *body, gint64 *lab_id, GError **error);

/* Compiles as a push would, and stores nothing. Returns {"ok", "families", "problems"}. */
json_t *scg_check_draft(const ScgRequest *request, const char *name, json_t *files, GError **error);
