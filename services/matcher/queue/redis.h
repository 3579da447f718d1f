/* redis.h - one Redis connection, made on first use and again after it is lost. */
#pragma once
#include "base/error.h"

#include <hiredis.h>

typedef struct ScgRedis ScgRedis;

G_DEFINE_AUTOPTR_CLEANUP_FUNC(redisReply, freeReplyObject)

/* `url` is unix:///PATH or redis://[[USER]:PASSWORD@]HOST[:PORT][/DB]. */
ScgRedis *scg_redis_new(const char *url, GError **error);
void scg_redis_free(ScgRedis *redis);

/* Runs the command `words`, which ends with NULL. Every failure is SCG_ERROR_UNAVAILABLE; after a
 * lost connection, calls fail at once for a while. */
redisReply *scg_redis_call(ScgRedis *redis, const char *const *words, GError **error);
#define SCG_WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})
