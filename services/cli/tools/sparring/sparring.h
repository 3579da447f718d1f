/* sparring.h - an avatar against each of a lab's house avatars, counting for nothing. */
#pragma once
#include "cli/tools/sparring/scorecard.h"

/* As typed. What was not given is NULL. */
typedef struct {
    const char *lab;
    const char *avatar;
    const char *against;
    const char *family;
    const char *game;
    char *const *params;
    gint64 encounters; /* against each */
    gint64 seed;
} ScgSparring;

G_GNUC_WARN_UNUSED_RESULT
bool scg_spar_offline(const ScgSparring *sparring, ScgScorecard *scorecard, GError **error);
/* On the server, where the owner's private avatars are too. */
G_GNUC_WARN_UNUSED_RESULT
bool scg_spar_online(const ScgSparring *sparring, ScgScorecard *scorecard, GError **error);

/* A shell command of `words` (NULL-terminated), with the options that a replay needs. */
char *scg_sparring_command(const ScgSparring *sparring, const char *const *words, gint64 seed);
