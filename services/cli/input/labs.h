/* labs.h - a command's LAB argument: a folder, a .scg file, or a name in the catalogue. */
#pragma once
#include "cli/input/externs.h"
#include "sandbox/sandbox.h"

/* The folder or .scg file that `argument` stands for. Free it with g_free. */
char *scg_lab_locate(const char *argument, GError **error);

/* Reads the lab's files, house avatars included. It is called `name`, or with NULL after its
 * folder or file. Imports are looked for beside it, then in the catalogue. */
ScgSource *scg_lab_read(const char *argument, const char *name, bool with_imports, GError **error);

/* Whether `path`, a file of a lab, is a house avatar; if so, returns its name (free it). */
char *scg_lab_avatar_name(const char *path);

/* A compiled lab, with all that it needs to be played on this machine. */
typedef struct {
    ScgLab *lab; /* scg_lab_source has its avatars */
    ScgSandbox *sandbox;
    ScgExterns *externs;
    ScgCallBook *book;
    const ScgHost *host;
} ScgOpenLab;

/* The error holds the lab's problems, with carets. */
ScgOpenLab *scg_lab_open(const char *argument, GError **error);
/* The same, for a command that plays it: also an error if `--extern` leaves a need unmet. */
ScgOpenLab *scg_lab_open_to_play(const char *argument, GError **error);
/* Takes a lab that is already compiled. */
ScgOpenLab *scg_open_lab_new(ScgLab *lab);
void scg_open_lab_free(ScgOpenLab *open);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScgOpenLab, scg_open_lab_free)

/* scg_family_bind, for a command that talks to a deployment. Where a guard needs a worker, the
 * parameters are only cast, and the check is left to the referees. */
ScgValue *scg_open_lab_bind(const ScgOpenLab *open, const ScgFamily *family, ScgValue *given,
                            bool complete, GError **error);

/* `problems` as text, with files named as the user, who wrote `argument`, can open them. */
char *scg_lab_problems_text(const char *argument, const GPtrArray *problems);
