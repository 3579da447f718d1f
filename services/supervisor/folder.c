#include "supervisor/folder.h"

#include <fcntl.h>
#include <unistd.h>

char *scg_data_path(const char *name)
{
    const char *chosen = g_getenv("SCG_DATA");
    g_autofree char *path = chosen != NULL && *chosen != '\0'
                                ? g_build_filename(chosen, name, NULL)
                                : g_build_filename(g_get_user_data_dir(), "scg", name, NULL);
    return g_canonicalize_filename(path, NULL);
}

pid_t scg_local_supervisor(void)
{
    g_autofree char *path = scg_data_path(SCG_LOCK_FILE);
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return 0;
    struct flock lock = {.l_type = F_WRLCK};
    bool held = fcntl(fd, F_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
    close(fd);
    return held ? lock.l_pid : 0;
}

json_t *scg_local_state(GError **error)
{
    g_autofree char *path = scg_data_path(SCG_STATE_FILE);
    json_t *state = scg_local_supervisor() != 0 ? json_load_file(path, 0, NULL) : NULL;
    if (state != NULL)
        return state;
    g_autofree char *folder = scg_data_path(NULL);
    return scg_fail_null(error, SCG_ERROR_NOT_FOUND,
                         "no deployment is running in %s; start one with `scg up`, or set SCG_URL "
                         "and SCG_TOKEN",
                         folder);
}

char *scg_local_url(GError **error)
{
    g_autoptr(json_t) state = scg_local_state(error);
    return state != NULL ? g_strdup(scg_json_string(state, "url")) : NULL;
}

char *scg_local_token(GError **error)
{
    g_autoptr(json_t) state = scg_local_state(error);
    char *token = NULL;
    if (state == NULL ||
        !g_file_get_contents(scg_json_string(state, "token_file"), &token, NULL, error))
        return NULL;
    return g_strstrip(token);
}
