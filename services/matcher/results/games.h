/* games.h - adds games to a lab, with all that follows from them: their claims, held positions,
 * revisions and suspensions.
 *
 * Every transaction first locks the lab's head, its row in `lab_head`. So a lab has one writer at a
 * time, and whatever that reads stays true until it commits. */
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

/* The first `most_bytes` of any bytes, as valid UTF-8. Free it with g_free. */
char *scg_storable_text(const char *text, size_t most_bytes);

typedef struct ScgGameWriter ScgGameWriter;

/* Begins a transaction and locks the lab's head. Borrows `cache`, which is of that lab and epoch,
 * or NULL. Freeing an uncommitted writer rolls back. */
ScgGameWriter *scg_game_writer_open(ScgDb *db, gint64 lab_id, gint64 epoch, ScgHeldCache *cache,
                                    GError **error);
void scg_game_writer_free(ScgGameWriter *writer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScgGameWriter, scg_game_writer_free)

/* The first time, reads all of the lab's held positions into the cache. Call before appending. */
G_GNUC_WARN_UNUSED_RESULT
bool scg_game_writer_warm_cache(ScgGameWriter *writer, GError **error);

/* Once at most. Stores `rows` (ScgGameRow; one or more) in their order, and gives each its id. */
G_GNUC_WARN_UNUSED_RESULT
bool scg_game_writer_append(ScgGameWriter *writer, GArray *rows, GError **error);
G_GNUC_WARN_UNUSED_RESULT
bool scg_game_writer_commit(ScgGameWriter *writer, GError **error);
