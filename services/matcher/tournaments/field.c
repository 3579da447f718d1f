#include "matcher/tournaments/field.h"

static const char ADMIT[] =
    "INSERT INTO entrant (tournament_id, scholar_id, avatar_version, place) "
    "SELECT $1, scholar_id, avatar_version,"
    "    (SELECT count(*) FROM entrant WHERE tournament_id = $1) - 1 + row_number() OVER ("
    "        ORDER BY CASE WHEN $2 THEN coalesce(("
    "            SELECT round(strength::numeric, 6) FROM standing s"
    "            WHERE s.scholar_id = e.scholar_id), 0.5) END DESC, lot) "
    "FROM eligible e WHERE tournament_id = $1 AND NOT EXISTS ("
    "    SELECT FROM entrant WHERE tournament_id = $1 AND scholar_id = e.scholar_id) "
    "RETURNING place";

static const char LOAD[] =
    "SELECT e.scholar_id, s.name, nullif(s.account_id, lab.owner_id), e.byes,"
    "       e.withdrawn OR EXISTS ("
    "           SELECT FROM suspension x"
    "           WHERE (x.scholar_id, x.avatar_version) = (e.scholar_id, e.avatar_version))"
    "           OR (s.account_id <> t.started_by AND (s.account_id, t.started_by) IN ("
    "               SELECT account_id, starter_id FROM full_quota)),"
    "       e.beaten_in IS NOT NULL, e.scholar_id = t.against, e.withdrawn "
    "FROM tournament t JOIN lab ON lab.id = t.lab_id JOIN entrant e ON e.tournament_id = t.id "
    "JOIN scholar s ON s.id = e.scholar_id WHERE t.id = $1 ORDER BY e.place";

bool scg_field_admit(ScgDb *db, gint64 tournament_id, bool seeded, guint *count, GError **error)
{
    g_autoptr(PGresult) rows =
        scg_db_query(db, ADMIT, SCG_ARGS(SCG_INT(tournament_id), SCG_INT(seeded)), error);
    *count = (guint)PQntuples(rows);
    return rows != NULL;
}

ScgPlayingField *scg_field_load(ScgDb *db, gint64 tournament_id, GError **error)
{
    g_autoptr(PGresult) rows = scg_db_query(db, LOAD, SCG_ARGS(SCG_INT(tournament_id)), error);
    if (rows == NULL)
        return NULL;
    ScgPlayingField *field = g_new(ScgPlayingField, 1);
    field->count = (guint)PQntuples(rows);
    field->members = g_new(ScgMember, field->count);
    for (int row = 0; row < (int)field->count; row++)
        field->members[row] =
            (ScgMember){.scholar_id = scg_db_int(rows, row, 0),
                        .name = g_strdup(scg_db_text(rows, row, 1)),
                        .user = scg_db_int(rows, row, 2),
                        .byes = (guint)scg_db_int(rows, row, 3),
                        .active = !scg_db_bool(rows, row, 4) && !scg_db_bool(rows, row, 5),
                        .withdrawn = scg_db_bool(rows, row, 7),
                        .beaten = scg_db_bool(rows, row, 5),
                        .host = scg_db_bool(rows, row, 6)};
    return field;
}

bool scg_field_store_beaten(ScgDb *db, gint64 tournament_id, const ScgPlayingField *field,
                            guint round, GError **error)
{
    g_autoptr(GString) beaten = g_string_new(NULL);
    for (guint place = 0; place < field->count; place++)
        if (field->members[place].beaten)
            scg_array_add_int(beaten, field->members[place].scholar_id);
    return scg_db_run(db,
                      "UPDATE entrant SET beaten_in = $2 WHERE tournament_id = $1"
                      "  AND scholar_id = ANY ($3::int[]) AND beaten_in IS NULL",
                      SCG_ARGS(SCG_INT(tournament_id), SCG_INT(round), scg_array_text(beaten)),
                      error);
}
