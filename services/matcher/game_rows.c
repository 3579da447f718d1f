/* Games go by COPY in its binary format, which neither side has to escape or parse. */
#include "matcher/game_rows.h"

#include <sodium.h>

enum { MAX_REASON_BYTES = 2000, FIELD_COUNT = 18 };

static const char COPY_GAMES[] =
    "COPY game (id, match_id, margin, lab_id, tournament_id, round, encounter, verifier, falsifier,"
    "           proposer, forced, winner, ended, claim_id, proof, moves, reason, epoch) "
    "FROM STDIN (FORMAT binary)";

/* The signature, no flags and no extension. */
static const char COPY_HEADER[19] = "PGCOPY\n\377\r\n";

static const char *const ENDINGS[] = {
    [SCG__ENDING__ENDING_VOID] = "void",       [SCG__ENDING__ENDING_LEAF] = "leaf",
    [SCG__ENDING__ENDING_ILLEGAL] = "illegal", [SCG__ENDING__ENDING_RESIGNED] = "resigned",
    [SCG__ENDING__ENDING_TIMEOUT] = "timeout", [SCG__ENDING__ENDING_CRASHED] = "crashed",
    [SCG__ENDING__ENDING_FORFEIT] = "forfeit"};

char *scg_storable_text(const char *text, size_t most_bytes)
{
    return g_utf8_make_valid(text, (gssize)strnlen(text, most_bytes));
}

void scg_stored_games_clear(ScgStoredGames *games)
{
    g_free(games->ids);
    g_free(games->void_reason);
}

static void put_big_endian(GString *rows, gint64 number, size_t size)
{
    gint64 ordered = GINT64_TO_BE(number);
    g_string_append_len(rows, (const char *)&ordered + sizeof ordered - size, (gssize)size);
}

static void put_int(GString *rows, gint64 number, size_t size)
{
    put_big_endian(rows, (gint64)size, 4);
    put_big_endian(rows, number, size);
}

static void put_real(GString *rows, double number)
{
    gint64 bits = 0;
    memcpy(&bits, &number, sizeof bits);
    put_int(rows, bits, sizeof bits);
}

static void put_bytes(GString *rows, const void *bytes_or_null, size_t size)
{
    put_big_endian(rows, bytes_or_null != NULL ? (gint64)size : -1, 4);
    if (bytes_or_null != NULL)
        g_string_append_len(rows, bytes_or_null, (gssize)size);
}

static void put_text(GString *rows, const char *text_or_null)
{
    put_bytes(rows, text_or_null, text_or_null != NULL ? strlen(text_or_null) : 0);
}

static void put_claim(GString *rows, const Scg__MatchResult *outcome, const Scg__Game *game)
{
    unsigned char uuid[16];
    if (game->claim != 0)
        sodium_hex2bin(uuid, sizeof uuid, outcome->claims[game->claim - 1]->id, 2 * sizeof uuid,
                       NULL, NULL, NULL);
    put_bytes(rows, game->claim != 0 ? uuid : NULL, sizeof uuid);
}

static void put_game(GString *rows, const ScgJob *job, const Scg__Game *game, gint64 id)
{
    put_big_endian(rows, FIELD_COUNT, 2);
    put_int(rows, id, 8);
    put_int(rows, job->match.id, 8);
    put_real(rows, game->margin);
    put_int(rows, job->tournament->lab_id, 4);
    put_int(rows, job->tournament->id, 4);
    put_int(rows, job->match.round, 4);
    put_int(rows, game->encounter, 4);
    put_int(rows, scg_job_entrant(job, game->verifier)->scholar_id, 4);
    put_int(rows, scg_job_entrant(job, 1 - game->verifier)->scholar_id, 4);
    put_text(rows, scg_role_side(game->proposer));
    put_text(rows, scg_role_side(game->forced));
    put_text(rows, scg_role_side(game->winner));
    put_text(rows, ENDINGS[game->ended]);
    put_claim(rows, scg_job_outcome(job), game);
    put_int(rows, game->proof != 0, 1);
    put_text(rows, game->moves);
    g_autofree char *reason =
        *game->reason != '\0' ? scg_storable_text(game->reason, MAX_REASON_BYTES) : NULL;
    put_text(rows, reason);
    put_int(rows, job->tournament->epoch, 4);
}

static bool draw_ids(ScgDb *db, const GPtrArray *jobs, ScgStoredGames *games, GError **error)
{
    for (guint i = 0; i < jobs->len; i++)
        games->count += (guint)scg_job_outcome(jobs->pdata[i])->n_games;
    g_autoptr(PGresult) rows =
        scg_db_query(db, "SELECT nextval('game_id_seq') FROM generate_series(1, $1::integer)",
                     SCG_ARGS(SCG_INT(games->count)), error);
    games->ids = g_new0(gint64, games->count);
    for (int row = 0; row < PQntuples(rows); row++)
        games->ids[row] = scg_db_int(rows, row, 0);
    return rows != NULL;
}

bool scg_game_rows_store(ScgDb *db, const GPtrArray *jobs, ScgStoredGames *games, GError **error)
{
    if (!draw_ids(db, jobs, games, error))
        return false;
    g_autoptr(GString) rows = g_string_new_len(COPY_HEADER, sizeof COPY_HEADER);
    const gint64 *next_id = games->ids;
    for (guint i = 0; i < jobs->len; i++) {
        const Scg__MatchResult *outcome = scg_job_outcome(jobs->pdata[i]);
        for (size_t each = 0; each < outcome->n_games; each++) {
            const Scg__Game *game = outcome->games[each];
            put_game(rows, jobs->pdata[i], game, *next_id++);
            if (game->ended == SCG__ENDING__ENDING_VOID && games->void_count++ == 0)
                games->void_reason = scg_storable_text(game->reason, MAX_REASON_BYTES);
        }
    }
    put_big_endian(rows, -1, 2);
    return scg_db_copy(db, COPY_GAMES, rows, error);
}
