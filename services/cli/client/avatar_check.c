#include "cli/client/avatar_check.h"

#include "play/player.h"

bool scg_check_avatar_loads(const ScgOpenLab *lab, const char *path, const char *source,
                            GError **error)
{
    const ScgLabSettings *settings = scg_lab_settings(lab->lab);
    g_autofree char *file = g_path_get_basename(path);
    ScgHostedSpec spec = {path, file, source, settings->move_time_ms, settings->memory_mb};
    if (scg_hosted_check(lab->sandbox, &spec, lab->lab, NULL, error))
        return true;
    g_prefix_error(error, "%s does not load, so nothing was pushed: ", path);
    return false;
}
