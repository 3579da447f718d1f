#include "cli/tools/play/players.h"

#include "base/error.h"

#include <glib/gstdio.h>

enum { MAX_FILE_BYTES = 16 << 20 };

static ScgPlayer *hosted(const char *name, const char *source, const char *seat,
                         const ScgOpenLab *lab)
{
    const ScgLabSettings *settings = scg_lab_settings(lab->lab);
    return scg_hosted_player_new(lab->sandbox, &(ScgHostedSpec){.identity = seat,
                                                                .name = name,
                                                                .source = source,
                                                                .time_ms = settings->move_time_ms,
                                                                .memory_mb = settings->memory_mb});
}

static ScgPlayer *from_file(const char *path, const char *seat, const ScgOpenLab *lab,
                            GError **error)
{
    GStatBuf status;
    if (g_stat(path, &status) == 0 && status.st_size > MAX_FILE_BYTES)
        return scg_fail_null(error, SCG_ERROR_LIMIT, "\"%s\" is too large for an avatar", path);
    g_autofree char *text = NULL;
    size_t size = 0;
    if (!g_file_get_contents(path, &text, &size, error))
        return NULL;
    /* It is checked and cleaned as a lab's own files are. */
    g_autoptr(ScgSource) source = scg_source_new("avatar");
    if (!scg_source_add_file(source, "avatar.lua", text, size, error)) {
        g_prefix_error(error, "could not read \"%s\": ", path);
        return NULL;
    }
    g_autofree char *name = g_filename_display_basename(path);
    return hosted(name, scg_source_file(source, "avatar.lua"), seat, lab);
}

static ScgPlayer *open_program(const char *command, GError **error)
{
    char **words = g_strdupv((char *[]){"/bin/sh", "-c", (char *)command, NULL});
    ScgBridge *bridge = scg_bridge_new(scg_launch_command, words, 0);
    g_autoptr(ScgPlayer) player = scg_program_player_new(bridge, words, (GDestroyNotify)g_strfreev);
    return scg_bridge_check_start(bridge, error) ? g_steal_pointer(&player) : NULL;
}

ScgPlayer *scg_player_open(const char *argument, const char *seat, const ScgOpenLab *lab,
                           const ScgParams *params, GError **error)
{
    if (g_str_has_prefix(argument, "exec:"))
        return open_program(argument + strlen("exec:"), error);
    if (g_str_equal(argument, "human"))
        return scg_human_player_new(seat, params);
    if (g_str_equal(argument, "random") || g_str_equal(argument, "perfect"))
        return scg_built_in_player_new(g_str_equal(argument, "perfect"));

    const ScgSource *source = scg_lab_source(lab->lab);
    g_auto(GStrv) paths = scg_source_paths(source);
    g_autoptr(GString) house = g_string_new(NULL);
    for (char **path = paths; *path != NULL; path++) {
        g_autofree char *name = scg_lab_avatar_name(*path);
        if (g_strcmp0(name, argument) == 0)
            return hosted(*path, scg_source_file(source, *path), seat, lab);
        if (name != NULL)
            g_string_append_printf(house, "%s, ", name);
    }
    if (g_file_test(argument, G_FILE_TEST_IS_REGULAR))
        return from_file(argument, seat, lab, error);
    return scg_fail_null(
        error, SCG_ERROR_NOT_FOUND,
        "there is no avatar \"%s\"; give a Lua file, exec:COMMAND, or one of %srandom, perfect "
        "and human",
        argument, house->str);
}
