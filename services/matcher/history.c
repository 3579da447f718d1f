#include "matcher/history.h"

#include "matcher/columns.h"
#include "rating/tally.h"

struct ScgHistory {
    ScgSwissField field;
    guint *standings;
    guint *byes;
    GHashTable *matches; /* by pair_key */
};

static const char ADD_MEETINGS[] =
    "INSERT INTO meeting AS m SELECT * FROM unnest($1::int[], $2::int[], $3::int[], $4::int[],"
    "    $5::bigint[], $6::bigint[], $7::bigint[], $8::float8[], $9::float8[]) "
    "ON CONFLICT (tournament_id, first, second) DO UPDATE SET"
    "    matches = m.matches + excluded.matches, encounters = m.encounters + excluded.encounters,"
    "    first_faults = m.first_faults + excluded.first_faults,"
    "    second_faults = m.second_faults + excluded.second_faults,"
    "    first_payoff = m.first_payoff + excluded.first_payoff,"
    "    second_payoff = m.second_payoff + excluded.second_payoff";

static void score_match(const Scg__MatchResult *outcome, ScgRecord seats[2])
{
    guint counted = 0;
    for (size_t i = 0; i < outcome->n_games; i++) {
        const Scg__Game *game = outcome->games[i];
        if (game->ended == SCG__ENDING__ENDING_VOID)
            continue;
        if (game->encounter != counted)
            seats[1].encounters = ++seats[0].encounters;
        counted = game->encounter;
        if (game->forced == scg_role_opposite(game->winner))
            continue;
        guint winner = scg_game_seat(game, game->winner);
        seats[winner].payoff += game->margin;
        seats[1 - winner].faults++;
    }
}

bool scg_history_record(ScgDb *db, const GPtrArray *jobs, GError **error)
{
    g_auto(ScgColumns) meetings = scg_columns_new(9);
    for (guint i = 0; i < jobs->len; i++) {
        const ScgJob *job = jobs->pdata[i];
        ScgRecord seats[2] = {0};
        score_match(scg_job_outcome(job), seats);
        guint first = job->match.places[0] > job->match.places[1];
        scg_array_add_int(meetings.at[0], job->tournament->id);
        scg_array_add_int(meetings.at[1], job->match.places[first]);
        scg_array_add_int(meetings.at[2], job->match.places[1 - first]);
        scg_array_add_int(meetings.at[3], 1);
        scg_array_add_int(meetings.at[4], seats[0].encounters);
        scg_array_add_int(meetings.at[5], seats[first].faults);
        scg_array_add_int(meetings.at[6], seats[1 - first].faults);
        scg_array_add_real(meetings.at[7], seats[first].payoff);
        scg_array_add_real(meetings.at[8], seats[1 - first].payoff);
    }
    return scg_columns_run(db, ADD_MEETINGS, &meetings, error);
}

static void *pair_key(const ScgHistory *history, guint a, guint b)
{
    return GSIZE_TO_POINTER((gsize)MIN(a, b) * history->field.count + MAX(a, b));
}

static guint count_meetings(guint a, guint b, const void *data)
{
    const ScgHistory *history = data;
    return GPOINTER_TO_UINT(g_hash_table_lookup(history->matches, pair_key(history, a, b)));
}

/* The tally, whose ids are positive, knows an entrant as its place plus one. Rows come in a fixed
 * order so that sums of reals, and so the pairings, are the same in every run. */
static bool read_meetings(ScgHistory *history, ScgDb *db, gint64 tournament_id, ScgTally *tally,
                          GError **error)
{
    g_autoptr(PGresult) rows =
        scg_db_query(db,
                     "SELECT first, second, first_faults, second_faults, first_payoff,"
                     "       second_payoff, encounters, matches "
                     "FROM meeting WHERE tournament_id = $1 ORDER BY first, second",
                     SCG_ARGS(SCG_INT(tournament_id)), error);
    for (int row = 0; row < PQntuples(rows); row++) {
        int places[2] = {(int)scg_db_int(rows, row, 0), (int)scg_db_int(rows, row, 1)};
        g_hash_table_insert(history->matches, pair_key(history, (guint)places[0], (guint)places[1]),
                            GUINT_TO_POINTER(scg_db_int(rows, row, 7)));
        gint64 encounters = scg_db_int(rows, row, 6);
        for (int side = 0; side < 2 && encounters > 0; side++) {
            ScgRecord record = {.payoff = scg_db_real(rows, row, 4 + side),
                                .encounters = encounters,
                                .faults = scg_db_int(rows, row, 2 + side)};
            scg_tally_add(tally, places[side] + 1, places[1 - side] + 1, &record);
        }
    }
    return rows != NULL;
}

static bool read_byes(ScgHistory *history, ScgDb *db, gint64 tournament_id, GError **error)
{
    g_autoptr(PGresult) rows =
        scg_db_query(db, "SELECT place, byes FROM entrant WHERE tournament_id = $1 AND byes > 0",
                     SCG_ARGS(SCG_INT(tournament_id)), error);
    for (int row = 0; row < PQntuples(rows); row++)
        history->byes[scg_db_int(rows, row, 0)] = (guint)scg_db_int(rows, row, 1);
    return rows != NULL;
}

static void rank(ScgHistory *history, ScgTally *tally, ScgRankBy by)
{
    scg_tally_solve(tally);
    g_autoptr(GArray) standings = scg_standings_new();
    for (guint place = 0; place < history->field.count; place++) {
        ScgStanding standing = scg_tally_standing(tally, (int)place + 1);
        standing.name = g_strdup_printf("%010u", place); /* equals are listed by name */
        g_array_append_val(standings, standing);
    }
    scg_standings_rank(standings, by);
    for (guint i = 0; i < standings->len; i++)
        history->standings[i] = (guint)g_array_index(standings, ScgStanding, i).scholar - 1;
}

ScgHistory *scg_history_load(ScgDb *db, const ScgTournament *tournament, GError **error)
{
    guint count = tournament->entrant_count;
    g_autoptr(ScgHistory) history = g_new(ScgHistory, 1);
    history->standings = g_new(guint, count);
    history->byes = g_new0(guint, count);
    history->matches = g_hash_table_new(NULL, NULL);
    history->field =
        (ScgSwissField){count, history->standings, history->byes, count_meetings, history};
    g_autoptr(ScgTally) tally = scg_tally_new();
    if (!read_meetings(history, db, tournament->id, tally, error) ||
        !read_byes(history, db, tournament->id, error))
        return NULL;
    rank(history, tally, scg_rank_by_parse(tournament->rank_by));
    return g_steal_pointer(&history);
}

void scg_history_free(ScgHistory *history)
{
    g_hash_table_unref(history->matches);
    g_free(history->byes);
    g_free(history->standings);
    g_free(history);
}

const ScgSwissField *scg_history_field(const ScgHistory *history)
{
    return &history->field;
}
