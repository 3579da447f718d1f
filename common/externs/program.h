/* program.h - a program in any language as the body of externs. It reads {"id", "name", "args"}
 * lines, and writes {"id", "value"} or {"id", "error"}. All else that it writes goes to stderr.
 *
 * It belongs to the thread that made it. */
#pragma once
#include "base/json.h"

typedef struct ScgExternProgram ScgExternProgram;

/* Copies `command`, and starts it. If it ends before it reads, the error has what it wrote. */
ScgExternProgram *scg_extern_program_new(char *const *command, GError **error);
void scg_extern_program_free(ScgExternProgram *program);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScgExternProgram, scg_extern_program_free)

/* `arguments` is a JSON array on one line. Errors are those of an ScgCaller: a program that dies or
 * runs out of time is SCG_ERROR_UNAVAILABLE, and is started again for the next call. */
json_t *scg_extern_program_call(ScgExternProgram *program, const char *name, const char *arguments,
                                gint64 time_ms, GError **error);
