/* tournament.h - follows a tournament, and tells of it. */
#pragma once
#include "cli/client/client.h"
#include "cli/command.h"

#define SCG_TIMEOUT_OPTION(variable)                                          \
    {                                                                         \
        "timeout", 0, 0, G_OPTION_ARG_FILENAME, &(variable),                  \
            "Stop waiting after this long; the tournament goes on", "SECONDS" \
    }

/* Reads --timeout into `microseconds`, which is -1 for no limit. */
G_GNUC_WARN_UNUSED_RESULT
bool scg_read_timeout(const char *text, gint64 *microseconds, GError **error);

/* Shows progress until the tournament `id` is over and all that follows from it has caught up.
 * Returns it as it then is. */
json_t *scg_wait_for_tournament(ScgClient *client, const char *id, gint64 timeout_us,
                                GError **error);

/* The outcome on stdout, as `cli` wants it. Void games are told on stderr. */
void scg_report_tournament(const ScgCli *cli, const json_t *tournament);
/* Tells on stderr of the warning that the tournament started with, if any. */
void scg_note_warning(const json_t *tournament);
/* Tells on stderr of the services that it needs and that are not running, and of the silent
 * scholars that it waits for. */
void scg_note_missing_services(const json_t *tournament);
/* The outcome after a wait, and whether the services have caught up. A tournament that had to be
 * cancelled, and says why, is a failure. */
void scg_report_end(ScgCli *cli, ScgClient *client, const json_t *tournament);
/* Reports one that has just been `started`: at once, or if it `waits`, at its end. */
G_GNUC_WARN_UNUSED_RESULT
bool scg_follow_tournament(ScgCli *cli, ScgClient *client, const json_t *started, bool waits,
                           gint64 timeout_us, GError **error);

/* Posts `body` to `action` of the tournament that is the command's first argument, and reports. */
G_GNUC_WARN_UNUSED_RESULT
bool scg_amend_tournament(const ScgCli *cli, ScgClient *client, const char *action,
                          const json_t *body, GError **error);
/* The whole of a command `ID [SCHOLAR...]`, which posts those scholars to `action`. */
G_GNUC_WARN_UNUSED_RESULT
bool scg_amend_scholars(ScgCli *cli, const char *action, GError **error);
