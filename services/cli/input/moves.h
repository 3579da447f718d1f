/* moves.h - a move as a person gives it, at a prompt or in an option. */
#pragma once
#include "cli/input/node_names.h"

/* `text` is JSON, or @FILE: a graph, a formula or an algo as `--param` reads one, else JSON. Nodes
 * go by their names. `domain` is the point's `expects`, and like `names` may be NULL. */
ScgValue *scg_move_read(const ScgNodeNames *names, const char *domain, const char *text,
                        GError **error);
