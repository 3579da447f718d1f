/* client.h - the gateway's HTTP API, as commands use it.
 *
 * No request of the API does harm when repeated, so each is tried again for a while if the gateway
 * or what stands behind it is away. A problem document becomes a GError with its `detail`. */
#pragma once
#include "base/error.h"
#include "base/json.h"

typedef struct ScgClient ScgClient;

/* For the deployment that SCG_URL names, else that of `scg login`, else the local one. The token is
 * SCG_TOKEN, else the one that is kept for that address; with none, the client is a visitor. */
ScgClient *scg_client_new(GError **error);
/* Makes this process's later clients those of the running local deployment's administrator. */
void scg_client_keep_local(void);
/* A visitor at `url`. */
ScgClient *scg_client_new_visitor(const char *url, GError **error);
/* Sends `token` from now on. */
G_GNUC_WARN_UNUSED_RESULT
bool scg_client_use_token(ScgClient *client, const char *token, GError **error);
void scg_client_free(ScgClient *client);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScgClient, scg_client_free)

/* Without a final slash. Borrowed. */
const char *scg_client_url(const ScgClient *client);
/* How long a request keeps trying; 0 tries once. The default is 15 seconds. */
void scg_client_set_patience(ScgClient *client, gint64 milliseconds);
/* Lets the answer to a request take as long as the gateway keeps its connection. */
void scg_client_await_long_job(ScgClient *client);
/* A monotonic time past which no request lasts more than a second. */
void scg_client_set_deadline(ScgClient *client, gint64 deadline);

/* A path below /api/v1, in which each {} stands for the next word, escaped. A NULL word is empty,
 * and the gateway reads an empty query parameter as absent:
 *     SCG_PATH("/status")    SCG_PATH("/labs/{}/games?tournament={}", lab, id) */
typedef const char *const *ScgPath;
#define SCG_PATH(...) ((const char *const[]){__VA_ARGS__})

json_t *scg_client_get(ScgClient *client, ScgPath path, GError **error);
/* `method` is "PUT", "POST" or "DELETE"; `body` may be NULL. */
json_t *scg_client_send(ScgClient *client, const char *method, ScgPath path, const json_t *body,
                        GError **error);
/* The same, with the bodies as text; `body` may be NULL. */
GString *scg_client_exchange(ScgClient *client, const char *method, ScgPath path, const char *body,
                             GError **error);

/* Pages through a list, and lends `visit` each member of its array `key`. */
typedef void (*ScgItemVisitor)(json_t *item, void *data);
G_GNUC_WARN_UNUSED_RESULT
bool scg_client_visit(ScgClient *client, ScgPath path, const char *key, ScgItemVisitor visit,
                      void *data, GError **error);
/* All those members, as one array. */
json_t *scg_client_list(ScgClient *client, ScgPath path, const char *key, GError **error);
