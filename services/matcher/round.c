#include "matcher/round.h"

#include "matcher/columns.h"
#include "matcher/history.h"
#include "matcher/pairing.h"

static const char STORE_ROUND[] =
    "WITH paired AS ("
    "    INSERT INTO match (tournament_id, round, board, first, second, state)"
    "    SELECT $1::integer, $2::integer, n - 1, first, second,"
    "           CASE WHEN second IS NULL THEN 'bye' ELSE 'queued' END"
    "    FROM unnest($3::int[], $4::int[]) WITH ORDINALITY pair (first, second, n)"
    "    RETURNING first, second),"
    "rested AS (UPDATE entrant SET byes = byes + 1 WHERE tournament_id = $1"
    "           AND scholar_id = ANY (ARRAY(SELECT first FROM paired WHERE second IS NULL))) "
    "UPDATE tournament SET round = $2, unfinished = (SELECT count(second) FROM paired) "
    "WHERE id = $1";

static GArray *pair(ScgDb *db, const ScgTournament *tournament, guint finished, GError **error)
{
    if (tournament->plan->format == SCG_FORMAT_ROUND_ROBIN)
        return scg_pair_round_robin(tournament->entrant_count, finished);
    g_autoptr(ScgHistory) history = scg_history_load(db, tournament, error);
    return history != NULL ? scg_pair_swiss(scg_history_field(history)) : NULL;
}

bool scg_round_advance(ScgDb *db, const ScgTournament *tournament, guint finished, GError **error)
{
    if (finished >= tournament->plan->rounds)
        return scg_db_run(
            db, "UPDATE tournament SET state = 'finished', ended_at = now() WHERE id = $1",
            SCG_ARGS(SCG_INT(tournament->id)), error);

    g_autoptr(GArray) pairs = pair(db, tournament, finished, error);
    if (pairs == NULL)
        return false;
    g_auto(ScgColumns) seats = scg_columns_new(2);
    for (guint board = 0; board < pairs->len; board++) {
        ScgPair places = g_array_index(pairs, ScgPair, board);
        scg_array_add_int(seats.at[0], tournament->entrants[places.first].scholar_id);
        if (places.second == SCG_BYE)
            scg_array_add_text(seats.at[1], NULL);
        else
            scg_array_add_int(seats.at[1], tournament->entrants[places.second].scholar_id);
    }
    return scg_db_run(db, STORE_ROUND,
                      SCG_ARGS(SCG_INT(tournament->id), SCG_INT(finished + 1),
                               scg_array_text(seats.at[0]), scg_array_text(seats.at[1])),
                      error);
}

bool scg_round_note_finished(ScgDb *db, const GPtrArray *jobs, bool *advanced, GError **error)
{
    const ScgTournament *tournament = ((const ScgJob *)jobs->pdata[0])->tournament;
    if (tournament->plan->format == SCG_FORMAT_SWISS && !scg_history_record(db, jobs, error))
        return false;
    g_autoptr(PGresult) rows =
        scg_db_query(db,
                     "UPDATE tournament SET unfinished = unfinished - $2 WHERE id = $1 "
                     "RETURNING unfinished = 0 AND state = 'running', round",
                     SCG_ARGS(SCG_INT(tournament->id), SCG_INT(jobs->len)), error);
    if (rows == NULL)
        return false;
    if (!scg_db_bool(rows, 0, 0))
        return true;
    *advanced = true;
    return scg_round_advance(db, tournament, (guint)scg_db_int(rows, 0, 1), error);
}
