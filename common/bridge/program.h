/* program.h - a running program, with a pipe for each of its three streams. */
#pragma once
#include "base/error.h"

#include <sys/types.h>

/* The descriptors do not block. */
typedef struct {
    pid_t pid; /* SIGTERM to it ends all of the program's processes */
    int input;
    int output;
    int errors;
} ScgProgram;

/* Starts a program, anew each time. */
typedef bool (*ScgLauncher)(void *data, ScgProgram *program, GError **error);

/* An ScgLauncher for the user's own command (a `char **`), with the user's own rights. */
bool scg_launch_command(void *command, ScgProgram *program, GError **error);

typedef struct {
    const char *const *command;
    const char *const *environment;
    const int *files; /* become its descriptors from SCG_FIRST_FILE on */
    size_t file_count;
    void (*prepare)(void); /* or NULL; runs in the child, so it must be safe after a fork */
} ScgSpawn;

enum { SCG_FIRST_FILE = 3 };

/* For launchers. The program gets SIGTERM if the calling thread ends. */
G_GNUC_WARN_UNUSED_RESULT
bool scg_program_spawn(const ScgSpawn *spawn, ScgProgram *program, GError **error);
/* Ends and reaps it, and returns its status as a shell would give it. */
int scg_program_end(ScgProgram *program);
