#include "matcher/results/games.h"

#include "matcher/results/claims.h"
#include "matcher/results/positions.h"
#include "store/columns.h"

#include <sodium.h>

enum { FIELD_COUNT = 35 };
#define MICROSECONDS_FROM_1970_TO_2000 G_GINT64_CONSTANT(946684800000000)

/* Games go by COPY in its binary format, which neither side has to escape or parse. */
static const char COPY_GAMES[] =
    "COPY game (id, lab_id, epoch, played_at, match_id, tournament_id, round, encounter, verifier,"
    "    falsifier, replaces, lifted_from, claim_id, proposal_id, margin, proposer,"
    "    forced, winner, ended, proof, moves, reason, response, proponent_payoff, opponent_payoff,"
    "    distance, externs, referee_id, settling, winner_payoff, loser_payoff, winner_encounter,"
    "    loser_encounter, fault, is_evidence) FROM STDIN (FORMAT binary)";

static const char *const RESPONSES[] = {[SCG__RESPONSE__RESPONSE_DISPUTE] = "dispute",
                                        [SCG__RESPONSE__RESPONSE_STRENGTHEN] = "strengthen",
                                        [SCG__RESPONSE__RESPONSE_AGREE] = "agree"};

/* The signature, no flags and no extension. */
static const char COPY_HEADER[19] = "PGCOPY\n\377\r\n";

static const ScgEnding ENDINGS[] = {[SCG__ENDING__ENDING_VOID] = SCG_ENDED_VOID,
                                    [SCG__ENDING__ENDING_LEAF] = SCG_ENDED_LEAF,
                                    [SCG__ENDING__ENDING_ILLEGAL] = SCG_ENDED_ILLEGAL,
                                    [SCG__ENDING__ENDING_RESIGNED] = SCG_ENDED_RESIGNED,
                                    [SCG__ENDING__ENDING_TIMEOUT] = SCG_ENDED_TIMEOUT,
                                    [SCG__ENDING__ENDING_CRASHED] = SCG_ENDED_CRASHED,
                                    [SCG__ENDING__ENDING_FORFEIT] = SCG_ENDED_FORFEIT};

struct ScgGameWriter {
    ScgDb *db;
    ScgTransaction *transaction;
    ScgLabHead head;
    ScgHeldCache *own_cache; /* where the caller has none */
    ScgClaimBatch *claims;
    ScgHoldings *held; /* the rows that the appended games touched */
};

char *scg_storable_text(const char *text, size_t most_bytes)
{
    return g_utf8_make_valid(text, (gssize)strnlen(text, most_bytes));
}

ScgGameRow scg_game_row(const Scg__MatchResult *outcome, size_t index)
{
    const Scg__Game *game = outcome->games[index];
    guint proposal = game->binary != NULL ? game->binary->proposal : 0;
    return (ScgGameRow){.game = game,
                        .claim = game->claim != 0 ? outcome->claims[game->claim - 1] : NULL,
                        .proposal = proposal != 0 ? outcome->claims[proposal - 1] : NULL,
                        .encounter = game->encounter};
}

static ScgGamePlayer player_in(const ScgGameRow *row, Scg__Role role)
{
    const Scg__Game *game = row->game;
    ScgGamePlayer player = {.empty = row->seats[scg_game_seat(game, role)] == NULL,
                            .forced = game->forced == role};
    if (game->binary != NULL)
        player.points =
            game->proposer == role ? game->binary->proponent_payoff : game->binary->opponent_payoff;
    return player;
}

ScgScore scg_game_row_score(const ScgGameRow *row)
{
    const Scg__Game *game = row->game;
    return scg_game_score(
        &(ScgGameResult){.ended = ENDINGS[game->ended],
                         .margin = game->margin,
                         .binary = game->binary != NULL,
                         .settling = row->settling,
                         .winner = player_in(row, game->winner),
                         .loser = player_in(row, scg_role_opposite(game->winner))});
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

static void put_int_unless_zero(GString *rows, gint64 number, size_t size)
{
    if (number != 0)
        put_int(rows, number, size);
    else
        put_text(rows, NULL);
}

static void put_claim(GString *rows, const Scg__Claim *claim)
{
    unsigned char uuid[16];
    if (claim != NULL)
        sodium_hex2bin(uuid, sizeof uuid, claim->id, 2 * sizeof uuid, NULL, NULL, NULL);
    put_bytes(rows, claim != NULL ? uuid : NULL, sizeof uuid);
}

static void put_scholar(GString *rows, const ScgEntrant *entrant)
{
    put_int_unless_zero(rows, entrant != NULL ? entrant->scholar_id : 0, 4);
}

static void put_setting(GString *rows, const ScgLabHead *head, const ScgGameRow *row)
{
    put_int(rows, row->id, 8);
    put_int(rows, head->lab_id, 4);
    put_int(rows, head->epoch, 4);
    put_int(rows, row->played_at - MICROSECONDS_FROM_1970_TO_2000, 8);
    put_int_unless_zero(rows, row->match_id, 8);
    put_int_unless_zero(rows, row->tournament_id, 4);
    put_int_unless_zero(rows, row->round, 4);
    put_int(rows, row->encounter, 4);
    put_scholar(rows, row->seats[row->game->verifier]);
    put_scholar(rows, row->seats[1 - row->game->verifier]);
    put_int_unless_zero(rows, row->replaces, 8);
    put_int_unless_zero(rows, row->lifted_from, 8);
    put_claim(rows, row->claim);
    put_claim(rows, row->proposal);
}

static void put_play(GString *rows, const Scg__Game *game)
{
    put_real(rows, game->margin);
    put_text(rows, scg_role_side(game->proposer));
    put_text(rows, scg_role_side(game->forced));
    put_text(rows, scg_role_side(game->winner));
    put_text(rows, scg_ending_name(ENDINGS[game->ended]));
    put_int(rows, game->proof != 0, 1);
    put_text(rows, game->moves);
    g_autofree char *reason =
        *game->reason != '\0' ? scg_storable_text(game->reason, SCG_MAX_REASON_BYTES) : NULL;
    put_text(rows, reason);
}

static void put_binary(GString *rows, const Scg__Binary *binary)
{
    if (binary == NULL) {
        for (int field = 0; field < 4; field++)
            put_text(rows, NULL);
        return;
    }
    put_text(rows, RESPONSES[binary->response]);
    put_real(rows, binary->proponent_payoff);
    put_real(rows, binary->opponent_payoff);
    put_real(rows, binary->distance);
}

static void put_score(GString *rows, ScgScore score)
{
    put_real(rows, score.winner_payoff);
    put_real(rows, score.loser_payoff);
    put_int(rows, score.winner_encounter, 1);
    put_int(rows, score.loser_encounter, 1);
    put_int(rows, score.fault, 1);
    put_int(rows, score.evidence, 1);
}

static bool copy_rows(ScgDb *db, const ScgLabHead *head, GArray *rows, GError **error)
{
    g_autoptr(PGresult) ids =
        scg_db_query(db, "SELECT nextval('game_id_seq') FROM generate_series(1, $1::integer)",
                     SCG_ARGS(SCG_INT(rows->len)), error);
    if (ids == NULL)
        return false;
    g_autoptr(GString) packed = g_string_new_len(COPY_HEADER, sizeof COPY_HEADER);
    for (guint i = 0; i < rows->len; i++) {
        ScgGameRow *row = &g_array_index(rows, ScgGameRow, i);
        row->id = scg_db_int(ids, (int)i, 0);
        put_big_endian(packed, FIELD_COUNT, 2);
        put_setting(packed, head, row);
        put_play(packed, row->game);
        put_binary(packed, row->game->binary);
        put_text(packed, *row->game->externs != '\0' ? row->game->externs : NULL);
        put_int_unless_zero(packed, row->referee_id, 4);
        put_int(packed, row->settling, 1);
        put_score(packed, scg_game_row_score(row));
    }
    put_big_endian(packed, -1, 2);
    return scg_db_copy(db, COPY_GAMES, packed, error);
}

static bool lock_head(ScgGameWriter *writer, GError **error)
{
    g_autoptr(PGresult) rows =
        scg_db_query(writer->db,
                     "INSERT INTO lab_head AS head (lab_id) VALUES ($1) "
                     "ON CONFLICT (lab_id) DO UPDATE SET changes = head.changes RETURNING changes",
                     SCG_ARGS(SCG_INT(writer->head.lab_id)), error);
    if (rows != NULL)
        writer->head.changes = scg_db_int(rows, 0, 0);
    return rows != NULL;
}

ScgGameWriter *scg_game_writer_open(ScgDb *db, gint64 lab_id, gint64 epoch, ScgHeldCache *cache,
                                    GError **error)
{
    g_autoptr(ScgGameWriter) writer = g_new0(ScgGameWriter, 1);
    writer->db = db;
    if (cache == NULL)
        cache = writer->own_cache = scg_held_cache_new(lab_id, epoch);
    writer->head = (ScgLabHead){.lab_id = lab_id, .epoch = epoch, .cache = cache};
    writer->claims = scg_claim_batch_new();
    writer->transaction = scg_db_begin(scg_db_keyed(db), error);
    if (writer->transaction == NULL || !lock_head(writer, error))
        return NULL;
    return g_steal_pointer(&writer);
}

void scg_game_writer_free(ScgGameWriter *writer)
{
    scg_transaction_free(writer->transaction);
    scg_claim_batch_free(writer->claims);
    g_clear_pointer(&writer->held, scg_holdings_free);
    g_clear_pointer(&writer->own_cache, scg_held_cache_free);
    g_free(writer);
}

bool scg_game_writer_warm_cache(ScgGameWriter *writer, GError **error)
{
    return scg_held_cache_warm(writer->head.cache, writer->db, writer->head.changes, error);
}

static bool store_claims(ScgGameWriter *writer, const GArray *rows, GError **error)
{
    for (guint i = 0; i < rows->len; i++) {
        const ScgGameRow *row = &g_array_index(rows, ScgGameRow, i);
        if (row->claim != NULL)
            scg_claim_batch_add(writer->claims, row->claim, writer->head.lab_id);
        if (row->proposal != NULL)
            scg_claim_batch_add(writer->claims, row->proposal, writer->head.lab_id);
    }
    return scg_claim_batch_store(writer->claims, writer->db, error);
}

/* Suspends the avatars that gave an invalid solution. Exempt are people, who are told why instead;
 * rejudged games, which are too old; and settlings, where an avatar must play both sides. */
static bool suspend_offenders(ScgGameWriter *writer, const GArray *rows, GError **error)
{
    g_auto(ScgColumns) offenders = scg_columns_new(3);
    for (guint i = 0; i < rows->len; i++) {
        const ScgGameRow *row = &g_array_index(rows, ScgGameRow, i);
        if (!row->game->invalid_solution || row->replaces != 0 || row->settling)
            continue;
        const ScgEntrant *loser = row->seats[1 - scg_game_seat(row->game, row->game->winner)];
        if (loser == NULL || loser->kind == SCG_SCHOLAR_PERSON)
            continue;
        scg_array_add_int(offenders.at[0], loser->scholar_id);
        scg_array_add_int(offenders.at[1], loser->avatar_version);
        scg_array_add_int(offenders.at[2], row->id);
    }
    return scg_columns_run(writer->db,
                           "INSERT INTO suspension (scholar_id, avatar_version, game_id) "
                           "SELECT * FROM unnest($1::int[], $2::int[], $3::bigint[]) "
                           "ON CONFLICT DO NOTHING",
                           &offenders, error);
}

bool scg_game_writer_append(ScgGameWriter *writer, GArray *rows, GError **error)
{
    if (!store_claims(writer, rows, error) || !copy_rows(writer->db, &writer->head, rows, error) ||
        !suspend_offenders(writer, rows, error))
        return false;
    writer->held = scg_positions_record(writer->db, &writer->head, rows, error);
    gint64 last_game = g_array_index(rows, ScgGameRow, rows->len - 1).id;
    return writer->held != NULL &&
           scg_db_run(
               writer->db,
               "UPDATE lab_head SET last_game = $2, games = games + $3,"
               "    changes = changes + 1 WHERE lab_id = $1",
               SCG_ARGS(SCG_INT(writer->head.lab_id), SCG_INT(last_game), SCG_INT(rows->len)),
               error);
}

bool scg_game_writer_commit(ScgGameWriter *writer, GError **error)
{
    if (!scg_transaction_commit(writer->transaction, error))
        return false;
    if (writer->held != NULL)
        scg_held_cache_update(writer->head.cache, writer->held, writer->head.changes);
    return true;
}
