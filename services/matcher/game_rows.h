/* game_rows.h - adds the games of finished matches to the table `game`. */
#pragma once
#include "matcher/job.h"

typedef struct {
    gint64 *ids; /* rising, in the order of the jobs and their games */
    guint count;
    guint void_count;
    char *void_reason; /* the first, or NULL */
} ScgStoredGames;

void scg_stored_games_clear(ScgStoredGames *games);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ScgStoredGames, scg_stored_games_clear)

/* Fills the zeroed `games`. The caller's transaction has the lab's head locked. */
G_GNUC_WARN_UNUSED_RESULT
bool scg_game_rows_store(ScgDb *db, const GPtrArray *jobs, ScgStoredGames *games, GError **error);

/* The first `most_bytes` of any bytes, as valid UTF-8. Free it with g_free. */
char *scg_storable_text(const char *text, size_t most_bytes);
