#include "matcher/tournament.h"

static void clear(void *data)
{
    ScgTournament *tournament = data;
    g_free(tournament->lab_name);
    g_free(tournament->bundle);
    g_free(tournament->rank_by);
    scg_schedule_free(tournament->plan);
    g_free(tournament->entrants);
    scg_held_cache_free(tournament->held);
}

ScgTournament *scg_tournament_ref(ScgTournament *tournament)
{
    return g_atomic_rc_box_acquire(tournament);
}

void scg_tournament_unref(ScgTournament *tournament)
{
    if (tournament != NULL)
        g_atomic_rc_box_release_full(tournament, clear);
}

static bool load_plan(ScgDb *db, ScgTournament *tournament, GError **error)
{
    g_autoptr(PGresult) rows = scg_db_query(
        db,
        "SELECT t.lab_id, lab.name, v.bundle, v.settings->>'rank_by', t.plan, t.rounds,"
        "       t.encounters "
        "FROM tournament t JOIN lab ON lab.id = t.lab_id "
        "JOIN lab_version v ON v.lab_id = t.lab_id AND v.version = t.lab_version WHERE t.id = $1",
        SCG_ARGS(SCG_INT(tournament->id)), error);
    if (rows == NULL)
        return false;
    if (PQntuples(rows) == 0)
        return scg_fail(error, SCG_ERROR_NOT_FOUND, "there is no tournament %s",
                        SCG_INT(tournament->id));
    tournament->lab_id = scg_db_int(rows, 0, 0);
    tournament->lab_name = g_strdup(scg_db_text(rows, 0, 1));
    tournament->bundle = g_strdup(scg_db_text(rows, 0, 2));
    tournament->rank_by = g_strdup(scg_db_text(rows, 0, 3));
    tournament->plan = scg_schedule_parse(scg_db_text(rows, 0, 4), error);
    if (tournament->plan == NULL)
        return false;
    tournament->plan->rounds = (guint)scg_db_int(rows, 0, 5);
    tournament->plan->encounters = (guint)scg_db_int(rows, 0, 6);
    return true;
}

static bool load_entrants(ScgDb *db, ScgTournament *tournament, GError **error)
{
    g_autoptr(PGresult) rows =
        scg_db_query(db,
                     "SELECT scholar_id, avatar_version, (SELECT source FROM avatar_version v"
                     "    WHERE v.scholar_id = e.scholar_id AND v.version = e.avatar_version) "
                     "FROM entrant e WHERE tournament_id = $1 ORDER BY place",
                     SCG_ARGS(SCG_INT(tournament->id)), error);
    if (rows == NULL)
        return false;
    tournament->entrant_count = (guint)PQntuples(rows);
    tournament->entrants = g_new(ScgEntrant, tournament->entrant_count);
    for (int row = 0; row < PQntuples(rows); row++) {
        ScgEntrant *entrant = &tournament->entrants[row];
        entrant->scholar_id = scg_db_int(rows, row, 0);
        entrant->avatar_version = (gint32)scg_db_int(rows, row, 1);
        g_strlcpy(entrant->source.text, PQgetvalue(rows, row, 2), sizeof entrant->source.text);
    }
    return true;
}

static bool load_dealt_claims(ScgDb *db, ScgTournament *tournament, GError **error)
{
    g_autoptr(PGresult) rows =
        scg_db_query(db,
                     "SELECT family, params FROM dealt_claim d JOIN claim ON claim.id = d.claim_id "
                     "WHERE tournament_id = $1 ORDER BY place",
                     SCG_ARGS(SCG_INT(tournament->id)), error);
    for (int row = 0; row < PQntuples(rows); row++)
        scg_schedule_add_topic(tournament->plan, scg_db_text(rows, row, 0),
                               scg_db_text(rows, row, 1));
    return rows != NULL;
}

ScgTournament *scg_tournament_load(ScgDb *db, gint64 id, GError **error)
{
    g_autoptr(ScgTournament) tournament = g_atomic_rc_box_new0(ScgTournament);
    tournament->id = id;
    tournament->held = scg_held_cache_new();
    if (!load_plan(db, tournament, error) || !load_entrants(db, tournament, error) ||
        !load_dealt_claims(db, tournament, error))
        return NULL;
    return g_steal_pointer(&tournament);
}

const ScgTopic *scg_tournament_topic(const ScgTournament *tournament, const ScgMatch *match,
                                     guint encounter)
{
    return scg_schedule_topic(tournament->plan, tournament->entrant_count, match->round,
                              match->board, encounter);
}

GArray *scg_tournament_queued(ScgDb *db, const ScgTournament *tournament, guint round,
                              GError **error)
{
    g_autoptr(PGresult) rows = scg_db_query(
        db,
        "SELECT id, board,"
        "    (SELECT place FROM entrant WHERE tournament_id = $1 AND scholar_id = first),"
        "    (SELECT place FROM entrant WHERE tournament_id = $1 AND scholar_id = second) "
        "FROM match WHERE tournament_id = $1 AND round = $2 AND state = 'queued' ORDER BY id",
        SCG_ARGS(SCG_INT(tournament->id), SCG_INT(round)), error);
    if (rows == NULL)
        return NULL;
    GArray *matches = g_array_new(false, false, sizeof(ScgMatch));
    for (int row = 0; row < PQntuples(rows); row++) {
        ScgMatch match = {scg_db_int(rows, row, 0),
                          round,
                          (guint)scg_db_int(rows, row, 1),
                          {(guint)scg_db_int(rows, row, 2), (guint)scg_db_int(rows, row, 3)}};
        g_array_append_val(matches, match);
    }
    return matches;
}
