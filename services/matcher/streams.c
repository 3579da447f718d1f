/* An entry's id is its match's, so it means the same in a stream that has been filled again. Its
 * one field holds the board and the two places. Each operation is a script, and so is atomic. */
#include "matcher/streams.h"

#include "matcher/redis.h"

#include <string.h>

struct ScgStreams {
    ScgRedis *redis;
    char *prefix;
    char *consumer;
    gint64 lease_ms;
};

/* A stream outlives its round if a matcher dies between committing and acknowledging. */
#define KEEP_SECONDS "3600"

/* A script's arguments are the consumer, the lease, and then its own. */
static const char TOUCH[] = "return redis.call('EXPIRE', KEYS[1], " KEEP_SECONDS ")";

static const char FILL[] = "if redis.call('EXISTS', KEYS[1]) == 1 then return 0 end\n"
                           "redis.call('XGROUP', 'CREATE', KEYS[1], 'matchers', 0, 'MKSTREAM')\n"
                           "for i = 3, #ARGV, 2 do\n"
                           "  redis.call('XADD', KEYS[1], ARGV[i] .. '-0', 'seats', ARGV[i + 1])\n"
                           "end\n"
                           "return redis.call('EXPIRE', KEYS[1], " KEEP_SECONDS ")";

static const char TAKE[] =
    "local taken, most, cursor = {}, tonumber(ARGV[3]), '0-0'\n"
    "if redis.call('EXISTS', KEYS[1]) == 0 then return taken end\n"
    "local function add(entries)\n"
    "  for _, entry in ipairs(entries) do taken[#taken + 1] = entry[1] .. ' ' .. entry[2][2] end\n"
    "end\n"
    "while #taken < most do\n"
    "  local found = redis.call('XAUTOCLAIM', KEYS[1], 'matchers', ARGV[1], ARGV[2], cursor,\n"
    "                           'COUNT', most - #taken)\n"
    "  add(found[2])\n"
    "  cursor = found[1]\n"
    "  if cursor == '0-0' then break end\n"
    "end\n"
    "local new = #taken < most and redis.call('XREADGROUP', 'GROUP', 'matchers', ARGV[1],\n"
    "                                         'COUNT', most - #taken, 'STREAMS', KEYS[1], '>')\n"
    "if new then add(new[1][2]) end\n"
    "return taken";

#define FOR_EACH_ENTRY                                          \
    "if redis.call('EXISTS', KEYS[1]) == 0 then return 0 end\n" \
    "for i = 3, #ARGV do\n"                                     \
    "  local id = ARGV[i] .. '-0'\n"

static const char *const ACTIONS[] = {
    [SCG_ENTRY_RENEW] =
        FOR_EACH_ENTRY "  redis.call('XCLAIM', KEYS[1], 'matchers', ARGV[1], 0, id, 'JUSTID')\n"
                       "end",
    [SCG_ENTRY_RELEASE] = FOR_EACH_ENTRY
    "  redis.call('XCLAIM', KEYS[1], 'matchers', ARGV[1], 0, id, 'IDLE', ARGV[2], 'JUSTID')\n"
    "end",
    [SCG_ENTRY_ACKNOWLEDGE] =
        FOR_EACH_ENTRY "  redis.call('XACK', KEYS[1], 'matchers', id)\n"
                       "  redis.call('XDEL', KEYS[1], id)\n"
                       "end\n"
                       "if redis.call('XLEN', KEYS[1]) == 0 then redis.call('DEL', KEYS[1]) end"};

static const char HOLD_TURN[] =
    "if (redis.call('GET', KEYS[1]) or ARGV[1]) ~= ARGV[1] then return 0 end\n"
    "if ARGV[3] ~= 'wanted' then redis.call('DEL', KEYS[1]) return 0 end\n"
    "redis.call('SET', KEYS[1], ARGV[1], 'PX', ARGV[2])\n"
    "return 1";

ScgStreams *scg_streams_new(const char *url, const char *deployment, const char *consumer,
                            gint64 lease_ms, GError **error)
{
    ScgRedis *redis = scg_redis_new(url, error);
    if (redis == NULL)
        return NULL;
    ScgStreams *streams = g_new(ScgStreams, 1);
    *streams = (ScgStreams){redis, g_strconcat("scg:", deployment, ":", NULL), g_strdup(consumer),
                            lease_ms};
    return streams;
}

void scg_streams_free(ScgStreams *streams)
{
    scg_redis_free(streams->redis);
    g_free(streams->prefix);
    g_free(streams->consumer);
    g_free(streams);
}

/* A command to which the script's own arguments can be added. */
static GPtrArray *script_on_key(const ScgStreams *streams, const char *script, const char *key)
{
    GPtrArray *words = g_ptr_array_new_null_terminated(0, g_free, true);
    g_ptr_array_add(words, g_strdup("EVAL"));
    g_ptr_array_add(words, g_strdup(script));
    g_ptr_array_add(words, g_strdup("1"));
    g_ptr_array_add(words, g_strconcat(streams->prefix, key, NULL));
    g_ptr_array_add(words, g_strdup(streams->consumer));
    g_ptr_array_add(words, g_strdup(SCG_INT(streams->lease_ms)));
    return words;
}

static GPtrArray *script_on_stream(const ScgStreams *streams, const char *script,
                                   ScgStreamName name)
{
    g_autofree char *key = g_strdup_printf("round:%s:%u", SCG_INT(name.tournament_id), name.round);
    return script_on_key(streams, script, key);
}

/* Takes `words`. */
static redisReply *call(ScgStreams *streams, GPtrArray *words, GError **error)
{
    redisReply *reply = scg_redis_call(streams->redis, (const char *const *)words->pdata, error);
    g_ptr_array_unref(words);
    return reply;
}

bool scg_stream_touch(ScgStreams *streams, ScgStreamName name, bool *exists, GError **error)
{
    g_autoptr(redisReply) reply = call(streams, script_on_stream(streams, TOUCH, name), error);
    *exists = reply != NULL && reply->integer == 1;
    return reply != NULL;
}

bool scg_stream_fill(ScgStreams *streams, ScgStreamName name, const GArray *matches, GError **error)
{
    if (matches->len == 0)
        return true;
    GPtrArray *words = script_on_stream(streams, FILL, name);
    for (guint i = 0; i < matches->len; i++) {
        const ScgMatch *match = &g_array_index(matches, ScgMatch, i);
        g_ptr_array_add(words, g_strdup(SCG_INT(match->id)));
        g_ptr_array_add(
            words, g_strdup_printf("%u %u %u", match->board, match->places[0], match->places[1]));
    }
    g_autoptr(redisReply) reply = call(streams, words, error);
    return reply != NULL;
}

/* Reads "ID-0 BOARD FIRST SECOND". */
static ScgMatch read_entry(char *text, guint round)
{
    ScgMatch match = {.id = g_ascii_strtoll(text, &text, 10), .round = round};
    text += strcspn(text, " ");
    match.board = (guint)g_ascii_strtoull(text, &text, 10);
    for (guint seat = 0; seat < 2; seat++)
        match.places[seat] = (guint)g_ascii_strtoull(text, &text, 10);
    return match;
}

GArray *scg_stream_take(ScgStreams *streams, ScgStreamName name, guint most, GError **error)
{
    GPtrArray *words = script_on_stream(streams, TAKE, name);
    g_ptr_array_add(words, g_strdup(SCG_INT(most)));
    g_autoptr(redisReply) reply = call(streams, words, error);
    if (reply == NULL)
        return NULL;
    GArray *matches = g_array_new(false, false, sizeof(ScgMatch));
    for (size_t i = 0; i < reply->elements; i++) {
        ScgMatch match = read_entry(reply->element[i]->str, name.round);
        g_array_append_val(matches, match);
    }
    return matches;
}

bool scg_stream_apply(ScgStreams *streams, ScgStreamName name, ScgEntryAction action,
                      const GArray *match_ids, GError **error)
{
    if (match_ids->len == 0)
        return true;
    GPtrArray *words = script_on_stream(streams, ACTIONS[action], name);
    for (guint i = 0; i < match_ids->len; i++)
        g_ptr_array_add(words, g_strdup(SCG_INT(g_array_index(match_ids, gint64, i))));
    g_autoptr(redisReply) reply = call(streams, words, error);
    return reply != NULL;
}

bool scg_streams_hold_turn(ScgStreams *streams, bool wanted, GError **error)
{
    GPtrArray *words = script_on_key(streams, HOLD_TURN, "turn");
    g_ptr_array_add(words, g_strdup(wanted ? "wanted" : "done"));
    g_autoptr(redisReply) reply = call(streams, words, error);
    return reply != NULL && reply->integer == 1;
}
