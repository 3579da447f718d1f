/* settlings.h - tells what settling and challenges have made of claims. */
#pragma once
#include "cli/client/client.h"
#include "cli/command.h"

/* How the commands that start a settling or a challenge wait for it. */
typedef struct {
    gboolean wait, no_wait;
    char *timeout;
} ScgWaitOptions;

void scg_wait_options_clear(ScgWaitOptions *options);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ScgWaitOptions, scg_wait_options_clear)

#define SCG_WAIT_OPTIONS(options)                                                                    \
    {                                                                                                \
        "wait",                                                                                      \
        0,                                                                                           \
        0,                                                                                           \
        G_OPTION_ARG_NONE,                                                                           \
        &(options).wait,                                                                             \
        "Wait even if people or remote avatars play",                                                \
        NULL},                                                                                       \
        {"no-wait", 0, 0, G_OPTION_ARG_NONE, &(options).no_wait, "Return as soon as it has started", \
         NULL},                                                                                      \
        SCG_TIMEOUT_OPTION((options).timeout)

/* Posts `body` with a key to `path`, which starts a tournament; waits for it, unless it has people
 * or remote avatars or the options say otherwise; and reports it. */
G_GNUC_WARN_UNUSED_RESULT
bool scg_run_settling(ScgCli *cli, ScgClient *client, ScgPath path, json_t *body,
                      const ScgWaitOptions *options, GError **error);

/* On stderr, the challenges that the caller's scholars have to meet. */
void scg_note_defences(ScgClient *client);
/* On stderr, how many of the lab's played claims are unsettled, and how to settle them. */
void scg_note_unsettled(ScgClient *client, const char *lab);
/* A SETTLING's outcome, as in "settled false among 30 scholars". Free it with g_free. */
char *scg_settling_words(const json_t *settling);
/* On stdout, what the tournament has made of its claims. If it was not to settle any: on stderr,
 * how many of its lab's are left unsettled. */
void scg_report_settlings(const ScgCli *cli, ScgClient *client, const json_t *tournament);
