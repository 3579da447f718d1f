/* labels.h - what people call a claim's parameters. */
#pragma once
#include "gateway/http/request.h"

/* {PARAMETER: {"name", "nodes"}} for those of `params` (an object, or NULL) that have a label which
 * the caller may see. `nodes` is null for a graph with too many to draw. */
json_t *scg_labels_of(const ScgRequest *request, gint64 lab_id, json_t *params, GError **error);

/* The parameters that a prompt is about: its claim's, or until there is one the owner's. Borrowed.
 */
json_t *scg_prompt_params(const json_t *prompt);
