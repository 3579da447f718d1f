/* A key's whole state is the time at which its allowance will be full again. */
#include "gateway/http/rates.h"

enum { PRUNE_S = 10 };

struct ScgRates {
    GMutex lock;
    GHashTable *full_at; /* by the key's hash: strangers choose keys, and could make them collide */
    gint64 next_prune;
};

ScgRates *scg_rates_new(void)
{
    ScgRates *rates = g_new0(ScgRates, 1);
    g_mutex_init(&rates->lock);
    rates->full_at = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    return rates;
}

void scg_rates_free(ScgRates *rates)
{
    g_hash_table_unref(rates->full_at);
    g_mutex_clear(&rates->lock);
    g_free(rates);
}

static gboolean is_full(void *key G_GNUC_UNUSED, void *full_at, void *now)
{
    return *(gint64 *)full_at <= *(gint64 *)now;
}

gint64 scg_rates_take(ScgRates *rates, const char *key, ScgRate rate, gint64 now)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&rates->lock);
    if (now >= rates->next_prune) {
        g_hash_table_foreach_remove(rates->full_at, is_full, &now);
        rates->next_prune = now + PRUNE_S * G_TIME_SPAN_SECOND;
    }
    ScgHash hash = scg_hash(key, strlen(key));
    gint64 *full_at = g_hash_table_lookup(rates->full_at, hash.text);
    if (full_at == NULL) {
        full_at = g_new0(gint64, 1);
        g_hash_table_insert(rates->full_at, g_strdup(hash.text), full_at);
    }
    gint64 later = MAX(*full_at, now) + rate.interval_us;
    gint64 wait = later - now - rate.burst * rate.interval_us;
    if (wait > 0)
        return wait;
    *full_at = later;
    return 0;
}

void scg_rates_forget(ScgRates *rates, const char *key)
{
    ScgHash hash = scg_hash(key, strlen(key));
    g_mutex_lock(&rates->lock);
    g_hash_table_remove(rates->full_at, hash.text);
    g_mutex_unlock(&rates->lock);
}

bool scg_request_within_rate(ScgRequest *request, const char *key, ScgRate rate, const char *what)
{
    gint64 wait_us = scg_rates_take(request->gateway->rates, key, rate, g_get_monotonic_time());
    if (wait_us == 0)
        return true;
    scg_reply_over_limit(request, what,
                         "too many %s: the limit is %" G_GINT64_FORMAT " at once, and %g a minute",
                         what, rate.burst, (double)G_TIME_SPAN_MINUTE / (double)rate.interval_us);
    request->response.retry_after_s = wait_us / G_TIME_SPAN_SECOND + 1;
    return false;
}
