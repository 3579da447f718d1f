/* simple.h - for commands that are one request, and its answer in words or in a table. */
#pragma once
#include "cli/client/client.h"
#include "cli/client/fields.h"
#include "cli/client/stored.h"
#include "cli/command.h"
#include "cli/output/output.h"

/* Checks the command's arguments, and sends the request by a client of its own. Takes `body`, which
 * may be NULL. */
json_t *scg_cli_request(const ScgCli *cli, const char *method, ScgPath path, json_t *body,
                        GError **error);

/* Prints `answer` under --json, and else the line. Returns true. */
bool scg_cli_answer(const ScgCli *cli, const json_t *answer, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

/* Prints a paged list: under --json whole, and else the members `columns` (NULL-terminated) of each
 * item, under their names. */
bool scg_cli_list(const ScgCli *cli, ScgPath path, const char *key, const char *const *columns,
                  GError **error);
