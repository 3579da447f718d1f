/* node_labels.h - the names that a stored claim's nodes had in their files. */
#pragma once
#include "cli/client/client.h"
#include "cli/input/node_names.h"

/* For each graph in the object `params`. One without a label goes by its nodes' numbers. */
ScgNodeNames *scg_fetch_node_names(ScgClient *client, const char *lab, json_t *params);
