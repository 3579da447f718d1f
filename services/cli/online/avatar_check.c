#include "cli/online/avatar_check.h"

bool scg_check_avatar_loads(const ScgOpenLab *lab, const char *path, const char *source,
                            GError **error)
{
    const ScgLabSettings *settings = scg_lab_settings(lab->lab);
    g_autofree char *file = g_path_get_basename(path);
    g_autoptr(ScgHostedAvatar) avatar =
        scg_hosted_avatar_new(lab->sandbox, &(ScgHostedSpec){.identity = path,
                                                             .name = file,
                                                             .source = source,
                                                             .time_ms = settings->move_time_ms,
                                                             .memory_mb = settings->memory_mb});
    /* No function answers a prompt that has no kind. */
    g_autoptr(ScgValue) prompt = scg_value_record(NULL, NULL, 0);
    ScgReply reply = {0};
    scg_hosted_avatar_ask(avatar, &prompt, 1, &reply);
    scg_value_unref(reply.value);
    if (reply.error == NULL)
        return true;
    g_propagate_prefixed_error(error, reply.error,
                               "%s does not load, so nothing was pushed: ", path);
    return false;
}
