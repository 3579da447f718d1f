/* lab_text.h - labs and games from text, for the tests of the language and the game. */
#pragma once
#include "base/error.h"
#include "game/game.h"

/* `settings` is the text of lab.conf, or NULL. */
ScgSource *source_of_text(const char *name, const char *text, const char *settings);
/* Each takes the source. The first fails the test on a problem; the second gives them as text. */
ScgLab *lab_of_source(ScgSource *source);
char *problems_of_source(ScgSource *source);
ScgLab *lab_of_text(const char *text);

/* The value of a term as the language writes it, or else "error: " and the message. */
char *describe_term(const ScgLab *lab, const char *term, const ScgHost *host);
/* A game of the default family; `params` is JSON. */
ScgGame *game_of_lab(const ScgLab *lab, const char *params, const ScgHost *host);
/* Who wins under perfect play. All domains must be finite, and nothing secret. */
ScgRole perfect_winner(ScgGame *game);
