#include "base/paths.h"

#include <glib.h>

static char *beside_this_program(const char *relative)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *program = g_file_read_link("/proc/self/exe", &error);
    if (program == NULL)
        g_error("could not find the running program: %s; mount /proc", error->message);
    g_autofree char *folder = g_path_get_dirname(program);
    return g_canonicalize_filename(relative, folder);
}

char *scg_path_program(const char *name)
{
    return beside_this_program(name);
}

char *scg_path_shared(const char *name)
{
    g_autofree char *relative = g_build_filename("..", "share", "scg", name, NULL);
    return beside_this_program(relative);
}
