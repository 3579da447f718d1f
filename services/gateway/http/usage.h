/* usage.h - what each party holds of the gateway, so that a limit pushes back on that party alone.
 * A party is an account, or the visitors from one address. No I/O; only the loop may call it. */
#pragma once
#include <glib.h>
#include <stdbool.h>

typedef enum {
    SCG_HELD_REQUESTS, /* under way, with long polls and event streams */
    SCG_HELD_BODIES,   /* their bytes */
    SCG_HELD_REPLIES,  /* the bytes of responses that are still to be read */
    SCG_HELD_KINDS,
} ScgHeld;

typedef struct {
    gint64 small; /* a party may always hold so much */
    gint64 each;  /* and never more than this */
    gint64 all;   /* past this together, those above `small` get equal shares of it */
} ScgUsageLimit;

typedef struct ScgUsages ScgUsages;
typedef struct ScgUsage ScgUsage;

ScgUsages *scg_usages_new(const ScgUsageLimit limits[SCG_HELD_KINDS]);
void scg_usages_free(ScgUsages *usages);

/* Counts a request of the party. Its usage lives until the last of them is released. */
ScgUsage *scg_usage_acquire(ScgUsages *usages, const char *party);
void scg_usage_release(ScgUsage *usage);

void scg_usage_add(ScgUsage *usage, ScgHeld kind, gint64 amount);
/* The limit that the party is past, or 0. */
gint64 scg_usage_exceeded(const ScgUsage *usage, ScgHeld kind);

/* Adds to the time that the party has taken in this pass of the loop, and gives the sum. */
gint64 scg_usage_add_loop_time(ScgUsage *usage, guint64 pass, gint64 microseconds);
