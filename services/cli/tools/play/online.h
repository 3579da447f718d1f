/* online.h - a person at the terminal, playing in a deployment. */
#pragma once
#include "cli/command.h"

/* Waits for the caller's prompts in `lab`, and puts them one by one. Returns when the input ends,
 * when the tournaments are over after some play, or after `timeout_us` (-1 for never) without a
 * prompt. */
G_GNUC_WARN_UNUSED_RESULT
bool scg_play_online(const ScgCli *cli, const char *lab, gint64 timeout_us, GError **error);
