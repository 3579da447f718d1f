#include "base/log.h"
#include "base/process.h"
#include "bus/bus.h"
#include "referee/service.h"

#include <sys/resource.h>

enum { DEFAULT_SLOTS = 2, MAX_SLOTS = 256, EXIT_USAGE = 2 };

static bool read_options(int argc, char **argv, char **bus, int *slots, GError **error)
{
    const GOptionEntry entries[] = {
        {"bus", 0, 0, G_OPTION_ARG_FILENAME, bus, "A matcher, as `scg status` shows it", "ADDRESS"},
        {"slots", 0, 0, G_OPTION_ARG_INT, slots, "Matches to play at once (default: 2)", "N"},
        G_OPTION_ENTRY_NULL};
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_option_context_set_summary(context, "Plays the matches of a running deployment.");
    g_option_context_set_description(context, "Example:\n  scg-referee --bus tcp://127.0.0.1:7401");
    g_option_context_add_main_entries(context, entries, NULL);
    if (!g_option_context_parse(context, &argc, &argv, error))
        return false;
    if (*bus == NULL || argc > 1)
        return scg_fail(error, SCG_ERROR_USAGE, "give --bus ADDRESS; `scg status` shows it");
    if (*slots < 1 || *slots > MAX_SLOTS)
        return scg_fail(error, SCG_ERROR_USAGE, "--slots is %d; give 1 to %d", *slots, MAX_SLOTS);
    return true;
}

/* Each child of each slot costs a descriptor. */
static void allow_all_descriptors(void)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) == 0) {
        limit.rlim_cur = limit.rlim_max;
        setrlimit(RLIMIT_NOFILE, &limit);
    }
}

int main(int argc, char **argv)
{
    scg_process_init("scg-referee");
    g_autoptr(GError) error = NULL;
    g_autofree char *bus = NULL;
    int slots = DEFAULT_SLOTS;
    if (!read_options(argc, argv, &bus, &slots, &error)) {
        fprintf(stderr, "scg-referee: %s\n", error->message);
        return EXIT_USAGE;
    }
    allow_all_descriptors();
    int stop_fd = scg_process_stop_fd();
    scg_bus_init();
    if (!scg_referee_serve(bus, (guint)slots, stop_fd, &error)) {
        scg_log("%s", error->message);
        return g_error_matches(error, SCG_ERROR, SCG_ERROR_USAGE) ? EXIT_USAGE : EXIT_FAILURE;
    }
    scg_log("stopped");
    return EXIT_SUCCESS;
}
