/* config.h - a deployment's settings, from a key file. config/scg.conf describes each. */
#pragma once
#include "base/error.h"

typedef struct {
    char *database_url; /* NULL where `scg up` is to run its own server */
    char *redis_url;    /* likewise; unix:///PATH or redis://[:PASSWORD@]HOST[:PORT][/DB] */
    char *bus_address;  /* NULL where `scg up` is to pick a free port */
    gint64 lease_ms;    /* how long a silent worker or matcher keeps its jobs */
    char *http_host;
    gint64 http_port;
    char *admin_token_file;
    gint64 max_upload_mb;
    gint64 requests_per_second;
    char *signup; /* "open", "invitation" or "off" */
    gint64 matchers;
    gint64 referees; /* -1 for one a core */
} ScgConfig;

/* With a NULL path, the defaults. An unknown key or a bad value is an error. */
ScgConfig *scg_config_load(const char *path, GError **error);
/* Only its owner can read the file: the addresses may hold passwords. */
G_GNUC_WARN_UNUSED_RESULT
bool scg_config_save(const ScgConfig *config, const char *path, GError **error);
void scg_config_free(ScgConfig *config);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScgConfig, scg_config_free)
