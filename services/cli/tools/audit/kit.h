/* kit.h - what one thread needs to play stored things again: a lab, its large values, and a
 * sandbox for its model. Blobs never change, so it reads them outside the audit's snapshot. */
#pragma once
#include "base/json.h"
#include "lang/lab.h"

typedef struct ScgKit ScgKit;

ScgKit *scg_kit_new(const char *database_url);
void scg_kit_free(ScgKit *kit);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScgKit, scg_kit_free)

const ScgHost *scg_kit_host(const ScgKit *kit);
/* No worker is called: the host answers from `page`, which is what workers told a game. */
G_GNUC_WARN_UNUSED_RESULT
bool scg_kit_load_answers(ScgKit *kit, const char *page, GError **error);
/* A family of the lab with this bundle. It is borrowed until another bundle is asked for. */
const ScgFamily *scg_kit_family(ScgKit *kit, const char *bundle, const char *name, GError **error);
/* A stored value, or the one that it refers to, which is cast to `type` unless that is NULL. */
ScgValue *scg_kit_value(ScgKit *kit, const json_t *json, const ScgType *type, GError **error);
/* A stored claim's parameters, checked. Asking for the same claim again costs nothing. */
ScgValue *scg_kit_claim(ScgKit *kit, const ScgFamily *family, const char *params, GError **error);

/* Whether, since this was last asked, the lab's code could not be run here or ran out of time. What
 * was computed meanwhile then says nothing. */
bool scg_kit_was_hindered(ScgKit *kit);
/* False once PostgreSQL has failed it. */
G_GNUC_WARN_UNUSED_RESULT
bool scg_kit_is_connected(const ScgKit *kit, GError **error);
