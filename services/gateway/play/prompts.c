#include "gateway/play/prompts.h"

#include "gateway/results/render.h"

/* A crash that loses a collection only gives the scholar more time, so none waits for the disk.
 * This runs on the loop, so a batch ends with the prompt that takes it past 4 MiB. */
static const char COLLECT[] =
    "WITH oldest AS (SELECT * FROM ("
    "    SELECT *, sum(octet_length(text)) OVER (ORDER BY id) - octet_length(text) AS bytes_before"
    "    FROM (SELECT own.* FROM unnest($1::int[]) scholar, LATERAL ("
    "              SELECT * FROM open_prompt WHERE scholar_id = scholar ORDER BY id LIMIT $2) own"
    "          ORDER BY own.id LIMIT $2) listed) summed WHERE bytes_before < 4 << 20),"
    "started AS (UPDATE prompt SET collected = true, due_at = (SELECT play_time()) + move_time"
    "    WHERE id = ANY (ARRAY(SELECT id FROM open_prompt"
    "                          WHERE id = ANY (ARRAY(SELECT id FROM oldest WHERE NOT collected))"
    "                            AND NOT collected ORDER BY id FOR UPDATE))) "
    "SELECT id, (SELECT name FROM scholar WHERE id = o.scholar_id), match_id, refusal, text,"
    "       greatest(0, 1000 * extract(epoch FROM CASE WHEN collected"
    "           THEN due_at - (SELECT play_time()) ELSE move_time END))::bigint,"
    "       (SELECT set_config('synchronous_commit', 'off', true)) "
    "FROM oldest o ORDER BY id";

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

/* Rows are locked in order of id, as the matcher locks them. Of two answers, the first is found. */
static const char ANSWER[] =
    "WITH own AS (SELECT id, scholar_id, answered_at IS NOT NULL AS answered,"
    "                    outcome IS NULL AND NOT taken AS open FROM prompt"
    "             WHERE id = ANY ($2::bigint[]) AND scholar_id + 0 = ANY ($1::int[])"
    "             ORDER BY id FOR UPDATE),"
    "stored AS (UPDATE prompt SET outcome = ($3::outcome[])[array_position($2, id)],"
    "                             answer = ($4::text[])[array_position($2, id)],"
    "                             answered_at = (SELECT play_time())"
    "           WHERE id = ANY (ARRAY(SELECT id FROM own WHERE open))),"
    "attended AS (INSERT INTO attendance"
    "             SELECT DISTINCT scholar_id, (SELECT play_time()) FROM own WHERE open ORDER BY 1"
    "             ON CONFLICT (scholar_id) DO UPDATE"
    "             SET answered_at = excluded.answered_at, missed = 0) "
    "SELECT array_position($2, id), open FROM own WHERE open OR answered";

static void set_statuses(ScgAnswer *answers, size_t count, const PGresult *rows)
{
    for (size_t i = 0; i < count; i++)
        answers[i].status = "closed";
    for (int row = 0; row < PQntuples(rows); row++) {
        size_t first = (size_t)scg_db_int(rows, row, 0) - 1;
        answers[first].status = scg_db_bool(rows, row, 1) ? "accepted" : "repeated";
        for (size_t i = first + 1; i < count; i++)
            if (answers[i].prompt == answers[first].prompt)
                answers[i].status = "repeated";
    }
}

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
    if (rows != NULL)
        set_statuses(answers, count, rows);
    return rows != NULL;
}
