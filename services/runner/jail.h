/* jail.h - a stored program under bubblewrap: no network, a read-only system, and a small /tmp that
 * holds its files. */
#pragma once
#include "base/json.h"
#include "bridge/program.h"

typedef struct {
    json_t *package; /* {"files": {PATH: TEXT}, "command": [WORD]} */
    gint64 memory_mb;
    const char *const *private_folders; /* hidden even where they lie within the system */
} ScgJail;

/* An ScgLauncher for an ScgJail. */
bool scg_jail_launch(void *jail, ScgProgram *program, GError **error);

/* Runs a small program in a jail. The error tells an operator why that does not work here. */
G_GNUC_WARN_UNUSED_RESULT
bool scg_jail_probe(const char *const *private_folders, GError **error);
