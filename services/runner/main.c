#include "runner/runner.h"

#include <sys/resource.h>

int main(int argc, char **argv)
{
    /* Each file of a program takes a descriptor while it starts, and several start at once. */
    struct rlimit files;
    if (getrlimit(RLIMIT_NOFILE, &files) == 0)
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){files.rlim_max, files.rlim_max});
    return scg_service_main("runner", "Plays stored programs, each under bubblewrap.",
                            scg_runner_serve, argc, argv);
}
