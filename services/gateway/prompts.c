#include "gateway/prompts.h"

#include "gateway/render.h"

static const char COLLECT[] =
    "WITH oldest AS (SELECT * FROM open_prompt WHERE id = ANY (ARRAY("
    "    SELECT own.id FROM unnest($1::int[]) scholar, LATERAL ("
    "        SELECT id FROM open_prompt WHERE scholar_id = scholar ORDER BY id LIMIT $2) own"
    "    ORDER BY own.id LIMIT $2))),"
    "started AS (UPDATE prompt SET collected = true, due_at = (SELECT play_time()) + move_time"
    "    WHERE id = ANY (ARRAY(SELECT id FROM open_prompt"
    "                          WHERE id = ANY (ARRAY(SELECT id FROM oldest WHERE NOT collected))"
    "                            AND NOT collected ORDER BY id FOR UPDATE))) "
    "SELECT o.id, s.name, o.match_id, o.refusal, o.text,"
    "       greatest(0, 1000 * extract(epoch FROM CASE WHEN o.collected"
    "           THEN o.due_at - (SELECT play_time()) ELSE o.move_time END))::bigint "
    "FROM oldest o JOIN scholar s ON s.id = o.scholar_id ORDER BY o.id";

enum { ID, SCHOLAR, MATCH, REFUSAL, TEXT, LEFT_MS };

static void write_prompt(GString *out, const PGresult *rows, int row)
{
    g_string_append_printf(out, "{\"id\":%s", scg_db_text(rows, row, ID));
    scg_write_string_member(out, "scholar", scg_db_text(rows, row, SCHOLAR));
    scg_write_json_member(out, "match", scg_db_text(rows, row, MATCH));
    scg_write_json_member(out, "left_ms", scg_db_text(rows, row, LEFT_MS));
    if (scg_db_text(rows, row, REFUSAL) != NULL)
        scg_write_string_member(out, "refusal", scg_db_text(rows, row, REFUSAL));
    g_string_append_printf(out, ",%s", scg_db_text(rows, row, TEXT) + 1);
}

GString *scg_prompts_collect(ScgDb *db, const char *scholars, gint64 limit, int *count,
                             GError **error)
{
    g_autoptr(PGresult) rows =
        scg_db_query(scg_db_keyed(db), COLLECT, SCG_ARGS(scholars, SCG_INT(limit)), error);
    if (rows == NULL)
        return NULL;
    *count = PQntuples(rows);
    GString *out = g_string_new("{\"prompts\":[");
    for (int row = 0; row < *count; row++) {
        if (row > 0)
            g_string_append_c(out, ',');
        write_prompt(out, rows, row);
    }
    return g_string_append(out, "]}");
}

/* Rows are locked in order of id, as the matcher locks them. */
static const char ANSWER[] =
    "WITH given AS (SELECT * FROM unnest($2::bigint[], $3::outcome[], $4::text[])"
    "               WITH ORDINALITY AS given (id, outcome, answer, place)),"
    "first AS (SELECT DISTINCT ON (id) * FROM given ORDER BY id, place),"
    "own AS (SELECT id, scholar_id, answered_at IS NOT NULL AS answered,"
    "               outcome IS NULL AND NOT taken AS open FROM prompt"
    "        WHERE id = ANY ($2) AND scholar_id = ANY ($1::int[]) ORDER BY id FOR UPDATE),"
    "stored AS (UPDATE prompt SET outcome = first.outcome, answer = first.answer,"
    "                             answered_at = (SELECT play_time())"
    "           FROM first WHERE prompt.id = first.id"
    "            AND prompt.id = ANY (ARRAY(SELECT id FROM own WHERE open))),"
    "attended AS (INSERT INTO attendance"
    "             SELECT DISTINCT scholar_id, (SELECT play_time()) FROM own WHERE open ORDER BY 1"
    "             ON CONFLICT (scholar_id) DO UPDATE SET answered_at = excluded.answered_at) "
    "SELECT own.open AND first.place = given.place, own.open OR own.answered "
    "FROM given JOIN first USING (id) LEFT JOIN own USING (id) ORDER BY given.place";

bool scg_prompts_answer(ScgDb *db, const char *scholars, ScgAnswer *answers, size_t count,
                        GError **error)
{
    g_autoptr(GString) ids = g_string_new(NULL);
    g_autoptr(GString) outcomes = g_string_new(NULL);
    g_autoptr(GString) values = g_string_new(NULL);
    for (size_t i = 0; i < count; i++) {
        scg_array_add_int(ids, answers[i].prompt);
        scg_array_add_text(outcomes, answers[i].outcome);
        scg_array_add_text(values, answers[i].value);
    }
    g_autoptr(PGresult) rows = scg_db_query(
        scg_db_keyed(db), ANSWER,
        SCG_ARGS(scholars, scg_array_text(ids), scg_array_text(outcomes), scg_array_text(values)),
        error);
    for (int i = 0; rows != NULL && i < (int)count; i++)
        answers[i].status = scg_db_bool(rows, i, 0)   ? "accepted"
                            : scg_db_bool(rows, i, 1) ? "repeated"
                                                      : "closed";
    return rows != NULL;
}
