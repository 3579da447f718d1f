/* skeleton.h - the source of a new avatar for a lab, with a function for each place where it is
 * asked. Each answers at random until its author writes it. */
#pragma once
#include "lang/lab.h"

typedef struct ScgLanguage ScgLanguage;

/* An error lists the languages. */
const ScgLanguage *scg_language_find(const char *name, GError **error);
/* "avatar.py" */
const char *scg_language_file(const ScgLanguage *language);
/* The shell command that runs the skeleton in `folder`, or NULL if it is hosted. With a NULL
 * `folder`, from within it. Free it with g_free. */
char *scg_language_command(const ScgLanguage *language, const char *folder);

/* Free it with g_free. */
char *scg_skeleton_write(const ScgLab *lab, const ScgLanguage *language, GError **error);
