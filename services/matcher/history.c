#include "matcher/history.h"

#include "matcher/game_rows.h"
#include "rating/tally.h"
#include "store/columns.h"

typedef struct {
    gint64 key;
    guint matches;
    double payoffs[2]; /* of the lower place, and of the higher */
} Meeting;

struct ScgHistory {
    Meeting *meetings;
    GHashTable *by_key;
    guint *ranked;
    ScgStanding *standings; /* by place */
};

static const char ADD_MEETINGS[] =
    "INSERT INTO meeting AS m "
    "SELECT id, a, b, count(*), sum(ea), sum(fa), sum(fb), sum(pa), sum(pb), sum(eb) "
    "FROM unnest($1::int[], $2::int[], $3::int[], $4::bigint[], $5::bigint[], $6::float8[],"
    "            $7::bigint[], $8::bigint[], $9::float8[]) played (id, a, b, ea, fa, pa, eb, fb, "
    "pb) "
    "GROUP BY id, a, b ON CONFLICT (tournament_id, first, second) DO UPDATE SET"
    "    matches = m.matches + excluded.matches,"
    "    first_encounters = m.first_encounters + excluded.first_encounters,"
    "    second_encounters = m.second_encounters + excluded.second_encounters,"
    "    first_faults = m.first_faults + excluded.first_faults,"
    "    second_faults = m.second_faults + excluded.second_faults,"
    "    first_payoff = m.first_payoff + excluded.first_payoff,"
    "    second_payoff = m.second_payoff + excluded.second_payoff";

static const char COUNT_MEETINGS[] =
    "INSERT INTO meeting "
    "SELECT $1, least(a.place, b.place), greatest(a.place, b.place), count(*), 0, 0, 0, 0, 0 "
    "FROM match m JOIN entrant a ON (a.tournament_id, a.scholar_id) = ($1, m.first) "
    "JOIN entrant b ON (b.tournament_id, b.scholar_id) = ($1, m.second) "
    "WHERE m.tournament_id = $1 AND m.state = 'finished' GROUP BY 2, 3 ON CONFLICT DO NOTHING";

bool scg_history_is_kept(const ScgSchedule *plan)
{
    return plan->claims == SCG_CLAIMS_SCRIPT ||
           (plan->format != SCG_FORMAT_ROUND_ROBIN && plan->format != SCG_FORMAT_GAUNTLET);
}

static void score_match(const ScgJob *job, ScgRecord seats[2])
{
    for (size_t i = 0; i < scg_job_outcome(job)->n_games; i++) {
        ScgGameRow row = scg_game_row(scg_job_outcome(job), i);
        row.seats[0] = scg_job_entrant(job, 0);
        row.seats[1] = scg_job_entrant(job, 1);
        ScgScore score = scg_game_row_score(&row);
        guint winner = scg_game_seat(row.game, row.game->winner);
        seats[winner].payoff += score.winner_payoff;
        seats[winner].encounters += score.winner_encounter;
        seats[1 - winner].payoff += score.loser_payoff;
        seats[1 - winner].encounters += score.loser_encounter;
        seats[1 - winner].faults += score.fault;
    }
}

bool scg_history_record(ScgDb *db, const GPtrArray *jobs, GError **error)
{
    g_auto(ScgColumns) meetings = scg_columns_new(9);
    for (guint i = 0; i < jobs->len; i++) {
        const ScgJob *job = jobs->pdata[i];
        ScgRecord seats[2] = {0};
        score_match(job, seats);
        guint first = job->match.places[0] > job->match.places[1];
        scg_array_add_int(meetings.at[0], job->tournament->id);
        scg_array_add_int(meetings.at[1], job->match.places[first]);
        scg_array_add_int(meetings.at[2], job->match.places[1 - first]);
        for (guint side = 0; side < 2; side++) {
            const ScgRecord *record = &seats[first ^ side];
            scg_array_add_int(meetings.at[3 + 3 * side], record->encounters);
            scg_array_add_int(meetings.at[4 + 3 * side], record->faults);
            scg_array_add_real(meetings.at[5 + 3 * side], record->payoff);
        }
    }
    return scg_columns_run(db, ADD_MEETINGS, &meetings, error);
}

bool scg_history_begin_late(ScgDb *db, gint64 tournament_id, GError **error)
{
    return scg_db_run(db, COUNT_MEETINGS, SCG_ARGS(SCG_INT(tournament_id)), error);
}

/* The multiplier is odd and large, so that keys differ in the low half, which GLib hashes. */
static gint64 pair_key(guint a, guint b)
{
    return (gint64)MIN(a, b) * 2654435761 + MAX(a, b);
}

/* The tally, whose ids are positive, knows an entrant as its place plus one. */
static void add_meeting(ScgHistory *history, ScgTally *tally, const PGresult *rows, int row)
{
    int places[2] = {(int)scg_db_int(rows, row, 0), (int)scg_db_int(rows, row, 1)};
    Meeting *meeting = &history->meetings[row];
    *meeting = (Meeting){pair_key((guint)places[0], (guint)places[1]),
                         (guint)scg_db_int(rows, row, 8),
                         {scg_db_real(rows, row, 4), scg_db_real(rows, row, 5)}};
    g_hash_table_add(history->by_key, meeting);
    gint64 encounters[2] = {scg_db_int(rows, row, 6), scg_db_int(rows, row, 7)};
    for (int side = 0; side < 2 && encounters[0] + encounters[1] > 0; side++) {
        ScgRecord record = {.payoff = meeting->payoffs[side],
                            .encounters = encounters[side],
                            .faults = scg_db_int(rows, row, 2 + side)};
        scg_tally_add(tally, places[side] + 1, places[1 - side] + 1, &record);
    }
}

static void rank(ScgHistory *history, guint count, ScgTally *tally, ScgRankBy by)
{
    scg_tally_solve(tally);
    g_autoptr(GArray) standings = scg_standings_new();
    for (guint place = 0; place < count; place++) {
        ScgStanding standing = scg_tally_standing(tally, (int)place + 1);
        standing.name = g_strdup_printf("%010u", place); /* equals are listed by name */
        g_array_append_val(standings, standing);
    }
    scg_standings_rank(standings, by);
    for (guint i = 0; i < count; i++) {
        ScgStanding standing = g_array_index(standings, ScgStanding, i);
        standing.name = NULL;
        history->ranked[i] = (guint)standing.scholar - 1;
        history->standings[history->ranked[i]] = standing;
    }
}

/* Rows come in a fixed order so that sums of reals, and so the pairings, are the same in every
 * run. */
ScgHistory *scg_history_load(ScgDb *db, const ScgTournament *tournament, guint count,
                             GError **error)
{
    g_autoptr(PGresult) rows =
        scg_db_query(db,
                     "SELECT first, second, first_faults, second_faults, first_payoff,"
                     "       second_payoff, first_encounters, second_encounters, matches "
                     "FROM meeting WHERE tournament_id = $1 ORDER BY first, second",
                     SCG_ARGS(SCG_INT(tournament->id)), error);
    if (rows == NULL)
        return NULL;
    ScgHistory *history = g_new(ScgHistory, 1);
    *history = (ScgHistory){.meetings = g_new(Meeting, PQntuples(rows)),
                            .by_key = g_hash_table_new(g_int64_hash, g_int64_equal),
                            .ranked = g_new(guint, count),
                            .standings = g_new(ScgStanding, count)};
    g_autoptr(ScgTally) tally = scg_tally_new();
    for (int row = 0; row < PQntuples(rows); row++)
        add_meeting(history, tally, rows, row);
    rank(history, count, tally, scg_rank_by_parse(tournament->rank_by));
    return history;
}

void scg_history_free(ScgHistory *history)
{
    g_hash_table_unref(history->by_key);
    g_free(history->meetings);
    g_free(history->ranked);
    g_free(history->standings);
    g_free(history);
}

static const Meeting *find_meeting(const ScgHistory *history, guint a, guint b)
{
    static const Meeting none;
    const Meeting *meeting = g_hash_table_lookup(history->by_key, &(gint64){pair_key(a, b)});
    return meeting != NULL ? meeting : &none;
}

guint scg_history_meetings(const ScgHistory *history, guint a, guint b)
{
    return find_meeting(history, a, b)->matches;
}

double scg_history_payoff(const ScgHistory *history, guint a, guint b)
{
    return find_meeting(history, a, b)->payoffs[a > b];
}

guint scg_history_ranked(const ScgHistory *history, guint index)
{
    return history->ranked[index];
}

const ScgStanding *scg_history_standing(const ScgHistory *history, guint scholar)
{
    return &history->standings[scholar];
}
