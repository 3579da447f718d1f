#include "matcher/queue/redis.h"

#include <string.h>

enum { DEFAULT_PORT = 6379, TIMEOUT_S = 2, REST_US = 500000 };

struct ScgRedis {
    GUri *url;
    redisContext *connection;
    gint64 rests_until;
    char *fault; /* what lost the connection */
};

ScgRedis *scg_redis_new(const char *url, GError **error)
{
    if (url == NULL)
        return scg_fail_null(error, SCG_ERROR_INVALID, "set url under [redis]");
    g_autoptr(GUri) parsed = g_uri_parse(url, G_URI_FLAGS_HAS_PASSWORD, NULL);
    /* The address is not quoted, since it may hold a password. */
    if (parsed == NULL || !(g_str_has_prefix(url, "unix:///") || g_str_has_prefix(url, "redis://")))
        return scg_fail_null(error, SCG_ERROR_INVALID,
                             "cannot read [redis] url; give unix:///PATH or "
                             "redis://[:PASSWORD@]HOST[:PORT][/DB]");
    ScgRedis *redis = g_new0(ScgRedis, 1);
    redis->url = g_steal_pointer(&parsed);
    return redis;
}

void scg_redis_free(ScgRedis *redis)
{
    redisFree(redis->connection);
    g_uri_unref(redis->url);
    g_free(redis->fault);
    g_free(redis);
}

static bool lose_connection(ScgRedis *redis, const char *fault, GError **error)
{
    g_free(redis->fault);
    redis->fault = g_strconcat("could not reach Redis: ", fault, NULL);
    redis->rests_until = g_get_monotonic_time() + REST_US;
    g_clear_pointer(&redis->connection, redisFree);
    return scg_fail(error, SCG_ERROR_UNAVAILABLE, "%s", redis->fault);
}

/* The reply, which may be an error; NULL if the connection is lost. */
static redisReply *exchange(ScgRedis *redis, const char *const *words, GError **error)
{
    redisReply *reply = redisCommandArgv(redis->connection, (int)g_strv_length((char **)words),
                                         (const char **)words, NULL);
    if (reply == NULL)
        lose_connection(redis, redis->connection->errstr, error);
    return reply;
}

static bool set_up(ScgRedis *redis, const char *const *words, GError **error)
{
    g_autoptr(redisReply) reply = exchange(redis, words, error);
    return reply != NULL &&
           (reply->type != REDIS_REPLY_ERROR || lose_connection(redis, reply->str, error));
}

static bool log_in(ScgRedis *redis, GError **error)
{
    const char *user = g_uri_get_user(redis->url);
    const char *password = g_uri_get_password(redis->url);
    const char *path = g_uri_get_path(redis->url);
    if (user == NULL || *user == '\0')
        user = "default";
    return (password == NULL || set_up(redis, SCG_WORDS("AUTH", user, password), error)) &&
           (strlen(path) <= 1 || set_up(redis, SCG_WORDS("SELECT", path + 1), error));
}

static bool connect_again(ScgRedis *redis, GError **error)
{
    if (g_get_monotonic_time() < redis->rests_until)
        return scg_fail(error, SCG_ERROR_UNAVAILABLE, "%s", redis->fault);
    const struct timeval timeout = {.tv_sec = TIMEOUT_S};
    bool local = g_str_equal(g_uri_get_scheme(redis->url), "unix");
    int port = g_uri_get_port(redis->url);
    redis->connection = local ? redisConnectUnixWithTimeout(g_uri_get_path(redis->url), timeout)
                              : redisConnectWithTimeout(g_uri_get_host(redis->url),
                                                        port > 0 ? port : DEFAULT_PORT, timeout);
    if (redis->connection->err != 0 || redisSetTimeout(redis->connection, timeout) != REDIS_OK)
        return lose_connection(redis, redis->connection->errstr, error);
    return local || log_in(redis, error);
}

redisReply *scg_redis_call(ScgRedis *redis, const char *const *words, GError **error)
{
    if (redis->connection == NULL && !connect_again(redis, error))
        return NULL;
    g_autoptr(redisReply) reply = exchange(redis, words, error);
    if (reply != NULL && reply->type == REDIS_REPLY_ERROR)
        return scg_fail_null(error, SCG_ERROR_UNAVAILABLE, "Redis: %s", reply->str);
    return g_steal_pointer(&reply);
}
