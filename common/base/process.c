#include "base/process.h"

#include <errno.h>
#include <glib.h>
#include <signal.h>
#include <sodium.h>
#include <sys/signalfd.h>

void scg_process_init(const char *name)
{
    g_set_prgname(name);
    if (sodium_init() < 0)
        g_error("could not start libsodium");
    signal(SIGPIPE, SIG_IGN);
}

int scg_process_stop_fd(void)
{
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGINT);
    sigaddset(&signals, SIGTERM);
    sigprocmask(SIG_BLOCK, &signals, NULL);
    int fd = signalfd(-1, &signals, SFD_CLOEXEC | SFD_NONBLOCK);
    if (fd < 0)
        g_error("could not watch for signals: %s", g_strerror(errno));
    return fd;
}
