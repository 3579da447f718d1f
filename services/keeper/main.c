/* scg-keeper COMMAND... - runs a command, and leaves none of its processes behind: not when it
 * ends, nor on SIGTERM, nor when the keeper's parent is killed. Orphans become the keeper's
 * children, so a daemon that has left the process group is found too. */
#include "bridge/tree.h"

#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

/* As a shell reports them. */
enum { STATUS_NOT_RUN = 127, STATUS_SIGNAL = 128 };

static int start(char **command, pid_t *pid)
{
    sigset_t signals;
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(&attributes, &signals);
    sigfillset(&signals);
    posix_spawnattr_setsigdefault(&attributes, &signals);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
    int failure = posix_spawnp(pid, command[0], NULL, &attributes, command, environ);
    posix_spawnattr_destroy(&attributes);
    return failure;
}

static int await_end(pid_t program, const sigset_t *signals)
{
    while (sigwaitinfo(signals, NULL) != SIGTERM) {
        int status = 0;
        for (pid_t pid; (pid = waitpid(-1, &status, WNOHANG)) > 0;)
            if (pid == program)
                return WIFEXITED(status) ? WEXITSTATUS(status) : STATUS_SIGNAL + WTERMSIG(status);
    }
    return STATUS_SIGNAL + SIGTERM;
}

static void end_descendants(void)
{
    do {
        g_autoptr(GArray) children = scg_tree_children(getpid());
        for (guint i = 0; i < children->len; i++)
            kill(g_array_index(children, pid_t, i), SIGKILL);
    } while (wait(NULL) > 0 || errno == EINTR);
}

int main(int argc, char **argv)
{
    if (argc < 2) {
        fputs("scg-keeper runs programs for scg, which starts it itself\n", stderr);
        return 2;
    }
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGCHLD);
    sigaddset(&signals, SIGTERM);
    sigprocmask(SIG_BLOCK, &signals, NULL);
    prctl(PR_SET_CHILD_SUBREAPER, 1);

    pid_t program = 0;
    int failure = start(argv + 1, &program);
    if (failure != 0) {
        fprintf(stderr, "could not run \"%s\": %s\n", argv[1], g_strerror(failure));
        return STATUS_NOT_RUN;
    }
    int status = await_end(program, &signals);
    end_descendants();
    return status;
}
