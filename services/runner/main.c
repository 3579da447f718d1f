#include "runner/runner.h"

int main(int argc, char **argv)
{
    return scg_service_main("runner", "Plays stored programs, each under bubblewrap.",
                            scg_runner_serve, argc, argv);
}
