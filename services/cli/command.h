/* command.h - one command of `scg`. The file commands/lab/push.c defines scg_command_lab_push. */
#pragma once
#include "base/error.h"
#include "base/json.h"

typedef struct ScgCli ScgCli;

typedef enum { SCG_GROUP_OFFLINE, SCG_GROUP_DEPLOYMENT, SCG_GROUP_ONLINE } ScgCommandGroup;

typedef struct {
    const char *name;      /* "lab push" */
    const char *arguments; /* "LAB" */
    const char *summary;   /* one line, without a full stop */
    const char *example;   /* whole command lines */
    ScgCommandGroup group;
    /* A failure prints `error` and exits with 1, or with 2 for SCG_ERROR_USAGE. */
    bool (*run)(ScgCli *cli, GError **error);
} ScgCommand;

struct ScgCli {
    const ScgCommand *command;
    char **arguments; /* after scg_cli_parse, those that are not options */
    int count;
    bool json;     /* --json: stdout gets one JSON value and nothing else */
    int exit_code; /* for a command that has itself told what is wrong, and returns true */
};

/* Reads `options` (or NULL), --json and --help, and wants `least` to `most` other arguments. Take
 * text as G_OPTION_ARG_FILENAME: the other kind depends on the locale. */
G_GNUC_WARN_UNUSED_RESULT
bool scg_cli_parse(ScgCli *cli, const GOptionEntry *options, int least, int most, GError **error);

/* Runs another command as if it had been typed after `scg`; `words` is NULL-terminated. Returns
 * its exit code, having printed any error. */
int scg_cli_run(const char *const *words);

/* Reads an option's `text` into `number`, unless it is NULL. A bad one is SCG_ERROR_USAGE. */
G_GNUC_WARN_UNUSED_RESULT
bool scg_cli_number(const char *option, const char *text, gint64 least, gint64 most, gint64 *number,
                    GError **error);
