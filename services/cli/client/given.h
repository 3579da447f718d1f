/* given.h - sends the parameters that a user gave to a deployment. */
#pragma once
#include "cli/client/client.h"
#include "cli/input/params.h"

/* Puts each in the object "params" of `body`, or with several values in its object "sweep". A large
 * value is uploaded, and its reference stands for it. */
G_GNUC_WARN_UNUSED_RESULT
bool scg_send_params(ScgClient *client, const ScgParams *params, json_t *body, GError **error);
/* Tells the lab what the files, and their nodes, are called. A failure is only a warning. */
void scg_send_labels(ScgClient *client, const char *lab, const ScgParams *params);
