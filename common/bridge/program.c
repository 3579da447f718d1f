#include "bridge/program.h"

#include "base/paths.h"

#include <errno.h>
#include <glib-unix.h>
#include <sys/prctl.h>
#include <sys/wait.h>

static void prepare_child(void *data)
{
    const ScgSpawn *spawn = data;
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    signal(SIGPIPE, SIG_DFL);
    /* A terminal's Ctrl-C is for us: to the program it would look like a crash. */
    setpgid(0, 0);
    if (spawn->prepare != NULL)
        spawn->prepare();
    /* Last, because changing the account clears it. */
    prctl(PR_SET_PDEATHSIG, SIGTERM);
}

bool scg_program_spawn(const ScgSpawn *spawn, ScgProgram *program, GError **error)
{
    g_autofree int *targets = g_new(int, spawn->file_count);
    for (size_t i = 0; i < spawn->file_count; i++)
        targets[i] = SCG_FIRST_FILE + (int)i;
    g_autoptr(GError) cause = NULL;
    if (!g_spawn_async_with_pipes_and_fds(
            NULL, spawn->command, spawn->environment, G_SPAWN_DO_NOT_REAP_CHILD, prepare_child,
            (void *)spawn, -1, -1, -1, spawn->files, targets, spawn->file_count, &program->pid,
            &program->input, &program->output, &program->errors, &cause)) {
        *program = (ScgProgram){0};
        return scg_fail(error, SCG_ERROR_UNAVAILABLE, "could not start \"%s\": %s",
                        spawn->command[0], cause->message);
    }
    g_unix_set_fd_nonblocking(program->input, true, NULL);
    g_unix_set_fd_nonblocking(program->output, true, NULL);
    g_unix_set_fd_nonblocking(program->errors, true, NULL);
    return true;
}

bool scg_launch_command(void *command, ScgProgram *program, GError **error)
{
    g_autofree char *keeper = scg_path_program("scg-keeper");
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add(builder, keeper);
    g_strv_builder_addv(builder, command);
    g_auto(GStrv) words = g_strv_builder_end(builder);
    /* Python would otherwise hold back an answer that is not flushed. */
    g_auto(GStrv) environment = g_environ_unsetenv(
        g_environ_setenv(g_get_environ(), "PYTHONUNBUFFERED", "1", true), "SCG_TOKEN");
    return scg_program_spawn(
        &(ScgSpawn){.command = (const char **)words, .environment = (const char **)environment},
        program, error);
}

int scg_program_end(ScgProgram *program)
{
    int status = 0;
    kill(program->pid, SIGTERM);
    kill(program->pid, SIGCONT);
    while (waitpid(program->pid, &status, 0) < 0 && errno == EINTR)
        continue;
    close(program->input);
    close(program->output);
    close(program->errors);
    *program = (ScgProgram){0};
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}
