/* game_rows.h - rows of the table `game`. */
#pragma once
#include "game/score.h"
#include "matcher/workers/job.h"

enum { SCG_MAX_REASON_BYTES = 2000 };

/* A lab whose head the caller's transaction has locked. */
typedef struct {
    gint64 lab_id;
    gint64 epoch; /* under which the games were judged */
    gint64 changes;
    ScgHeldCache *cache;
} ScgLabHead;

/* All is borrowed. A number that is 0 is stored as null. */
typedef struct {
    const Scg__Game *game;
    const Scg__Claim *claim;
    const Scg__Claim *proposal;
    const ScgEntrant *seats[2]; /* NULL for an empty one */
    gint64 tournament_id;
    gint64 match_id;
    gint64 round;
    gint64 encounter;
    gint64 played_at; /* microseconds since 1970 */
    gint64 replaces;
    gint64 lifted_from;
    gint64 referee_id;
    bool settling;
    gint64 id; /* once it is stored */
} ScgGameRow;

/* A row with what the verified `outcome` says of its game at `index`. */
ScgGameRow scg_game_row(const Scg__MatchResult *outcome, size_t index);
/* What the game counts for, once the row has its seats and `settling`. */
ScgScore scg_game_row_score(const ScgGameRow *row);

G_GNUC_WARN_UNUSED_RESULT
bool scg_game_rows_store(ScgDb *db, const ScgLabHead *head, GArray *rows, GError **error);

/* The first `most_bytes` of any bytes, as valid UTF-8. Free it with g_free. */
char *scg_storable_text(const char *text, size_t most_bytes);
