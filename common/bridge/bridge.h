/* bridge.h - a program in any language as a scholar: a prompt a line to its stdin, and
 * {"id", "answer"} lines from its stdout. All else that it writes is its log.
 *
 * One thread at a time may use a bridge, and threads that do must outlive it. */
#pragma once
#include "base/json.h"
#include "bridge/program.h"

typedef struct ScgBridge ScgBridge;

/* `data` outlives the bridge. With a `memory_mb` of 0, memory is not watched. */
ScgBridge *scg_bridge_new(ScgLauncher launch, void *data, gint64 memory_mb);
/* Ends the program. */
void scg_bridge_free(ScgBridge *bridge);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScgBridge, scg_bridge_free)

/* A wait fails with SCG_ERROR_UNAVAILABLE once `fd` is readable. */
void scg_bridge_stop_on(ScgBridge *bridge, int fd);

/* Starts the program unless it runs, and waits until it has read some input, so that starting is on
 * nobody's clock. SCG_ERROR_CRASHED if it ends first. scg_bridge_ask does this when it must. */
G_GNUC_WARN_UNUSED_RESULT
bool scg_bridge_start(ScgBridge *bridge, GError **error);

/* The same, for a command that a user has just typed: the error includes what it wrote. A program
 * that hangs is left to lose its games. */
G_GNUC_WARN_UNUSED_RESULT
bool scg_bridge_check_start(ScgBridge *bridge, GError **error);

/* Puts `prompt`, one line of JSON whose id is `id`, and returns the answer, which may be JSON's
 * null. Errors are SCG_ERROR_TIMEOUT, SCG_ERROR_LIMIT (memory or output), SCG_ERROR_CRASHED and
 * SCG_ERROR_INVALID (an answer that is not JSON); ours are SCG_ERROR_UNAVAILABLE. Each is noted in
 * the log, and the next prompt gets a new process. */
json_t *scg_bridge_ask(ScgBridge *bridge, const char *prompt, const char *id, gint64 time_ms,
                       GError **error);

/* The same for another dialogue: returns the whole line that has `id` and one of `keys`, which is
 * NULL-terminated. */
json_t *scg_bridge_exchange(ScgBridge *bridge, const char *prompt, const char *id,
                            const char *const *keys, gint64 time_ms, GError **error);

/* The exit status of the program's last process, once that has ended. */
int scg_bridge_last_status(const ScgBridge *bridge);

/* Between prompts: ends a program that is past its memory. */
void scg_bridge_inspect(ScgBridge *bridge);

/* Adds a line of ours to the log. */
void scg_bridge_note(ScgBridge *bridge, const char *text);
/* The log since this was last called: clean text, of which the start and the end are kept. Free it
 * with g_free. */
char *scg_bridge_take_log(ScgBridge *bridge);
