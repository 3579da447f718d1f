/* shared_key.h - the key of a deployment's own referees, in [bus] worker_key_file. */
#pragma once
#include "service/service.h"

/* Makes the file if it is missing or is another deployment's, and admits its key. Any number of
 * matchers may do so at once. */
G_GNUC_WARN_UNUSED_RESULT
bool scg_shared_key_ensure(ScgService *service, GError **error);
/* Lets this user's workers find the key by the `address` that the matcher has bound. Returns the
 * link, for the caller to remove and free, or NULL. */
char *scg_shared_key_link(ScgService *service, const char *address);
