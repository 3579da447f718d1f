/* rates.h - limits on how often something may happen. No I/O; each gateway counts for itself.
 * Any thread may call it. */
#pragma once
#include "gateway/http/request.h"

typedef struct {
    gint64 interval_us; /* between two events, in the long run */
    gint64 burst;       /* how many may come at once */
} ScgRate;

ScgRates *scg_rates_new(void);
void scg_rates_free(ScgRates *rates);

/* Counts an event under `key` and returns 0; or, past the rate, counts nothing and returns the
 * microseconds until one would be allowed. `now` is monotonic. */
gint64 scg_rates_take(ScgRates *rates, const char *key, ScgRate rate, gint64 now);
void scg_rates_forget(ScgRates *rates, const char *key);

/* Counts an event for a request. Past the rate it sets a 429 that names the limit on `what`
 * (a constant, such as "requests"), and returns false. */
bool scg_request_within_rate(ScgRequest *request, const char *key, ScgRate rate, const char *what);
