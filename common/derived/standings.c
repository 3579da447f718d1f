#include "derived/standings.h"

/* Reads payoff, encounters, faults and forfeits, from `column` on. */
static ScgRecord read_record(const PGresult *rows, int row, int column)
{
    return (ScgRecord){.payoff = scg_db_real(rows, row, column),
                       .encounters = scg_db_int(rows, row, column + 1),
                       .faults = scg_db_int(rows, row, column + 2),
                       .forfeits = scg_db_int(rows, row, column + 3)};
}

void scg_tally_add_rivalries(ScgTally *tally, const PGresult *rows)
{
    for (int row = 0; row < PQntuples(rows); row++) {
        ScgRecord record = read_record(rows, row, 2);
        scg_tally_add(tally, (int)scg_db_int(rows, row, 0), (int)scg_db_int(rows, row, 1), &record);
    }
}

GArray *scg_best_standings(ScgDb *db, gint64 lab_id, ScgRankBy by, gint64 count, GError **error)
{
    /* The order is that of scg_standings_rank, less its tolerance. */
    static const char sql[] =
        "SELECT s.id, s.name, circle, coalesce(strength, $2), payoff, encounters, faults, forfeits "
        "FROM scholar s LEFT JOIN standing ON scholar_id = s.id WHERE s.lab_id = $1 "
        "ORDER BY coalesce(encounters, 0) < $3,"
        "    CASE $4 WHEN 'strength' THEN coalesce(strength, $2)"
        "            WHEN 'payoff' THEN coalesce(payoff, 0)"
        "            ELSE coalesce(-faults::float8 / nullif(encounters, 0), -2) END DESC,"
        "    s.name COLLATE \"C\" "
        "LIMIT $5";
    g_autoptr(PGresult) rows = scg_db_query(
        db, sql,
        SCG_ARGS(SCG_INT(lab_id), SCG_REAL(SCG_UNPLAYED_STRENGTH),
                 SCG_INT(SCG_ESTABLISHED_ENCOUNTERS), scg_rank_by_words[by], SCG_INT(count)),
        error);
    if (rows == NULL)
        return NULL;
    GArray *standings = scg_standings_new();
    for (int row = 0; row < PQntuples(rows); row++) {
        ScgStanding standing = {.scholar = (int)scg_db_int(rows, row, 0),
                                .name = g_strdup(scg_db_text(rows, row, 1)),
                                .circle = (int)scg_db_int(rows, row, 2),
                                .strength = scg_db_real(rows, row, 3),
                                .record = read_record(rows, row, 4)};
        g_array_append_val(standings, standing);
    }
    return standings;
}

GArray *scg_standings_of_tournament(ScgDb *db, gint64 tournament_id, GError **error)
{
    /* In a fixed order, so that the same games give the same strengths to the last bit. */
    static const char sums_sql[] = "SELECT * FROM tournament_rivalries($1) ORDER BY 1, 2";
    static const char entrants_sql[] =
        "SELECT id, name FROM entrant JOIN scholar ON id = scholar_id "
        "WHERE tournament_id = $1 ORDER BY id";
    g_autoptr(PGresult) sums = scg_db_query(db, sums_sql, SCG_ARGS(SCG_INT(tournament_id)), error);
    if (sums == NULL)
        return NULL;
    g_autoptr(PGresult) entrants =
        scg_db_query(db, entrants_sql, SCG_ARGS(SCG_INT(tournament_id)), error);
    if (entrants == NULL)
        return NULL;

    g_autoptr(ScgTally) tally = scg_tally_new();
    scg_tally_add_rivalries(tally, sums);
    scg_tally_solve(tally);
    GArray *standings = scg_standings_new();
    for (int row = 0; row < PQntuples(entrants); row++) {
        ScgStanding standing = scg_tally_standing(tally, (int)scg_db_int(entrants, row, 0));
        standing.name = g_strdup(scg_db_text(entrants, row, 1));
        g_array_append_val(standings, standing);
    }
    return standings;
}
