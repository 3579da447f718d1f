#include "matcher/live/parking.h"

#include "matcher/results/games.h"
#include "store/columns.h"

enum { MAX_REFUSAL_BYTES = 2000 };

struct ScgResumption {
    gint64 match_id;
    ProtobufCBinaryData state;
    GPtrArray *answers;
};

static const char STORE_STATES[] =
    "INSERT INTO parked_match "
    "SELECT match_id, decode(state, 'base64') FROM unnest($1::bigint[], $2::text[]) "
    "    AS parked (match_id, state) "
    "ON CONFLICT (match_id) DO UPDATE SET state = excluded.state";

/* A result lists all that is open. What it leaves out is done with, and so is a prompt whose answer
 * it refuses: that is asked again under a new id, with the time that was left. */
static const char STORE_PROMPTS[] =
    "WITH listed AS (SELECT * FROM unnest($2::bigint[], $3::bigint[], $4::int[], $5::text[],"
    "                                     $6::text[])"
    "                WITH ORDINALITY AS listed (match_id, number, scholar_id, text, refusal, "
    "place)),"
    "known AS (SELECT id, match_id, number, due_at - answered_at AS time_left FROM prompt"
    "          WHERE match_id = ANY ($1::bigint[]) AND NOT taken ORDER BY id FOR UPDATE),"
    "both_lists AS (SELECT * FROM listed FULL JOIN known USING (match_id, number)),"
    "done AS (UPDATE prompt SET taken = true, text = '', answer = NULL WHERE id = ANY (ARRAY("
    "    SELECT id FROM both_lists WHERE id IS NOT NULL"
    "    AND (place IS NULL OR refusal IS NOT NULL)))),"
    /* The matches are of one tournament. */
    "clocks AS MATERIALIZED (SELECT * FROM scholar_clocks(($1::bigint[])[1])),"
    "challenge AS MATERIALIZED ("
    "    SELECT (plan ->> 'challenger')::int AS challenger FROM tournament"
    "    WHERE format = 'challenge'"
    "      AND id = (SELECT tournament_id FROM match WHERE id = ($1::bigint[])[1])) "
    "INSERT INTO prompt (match_id, number, scholar_id, text, refusal, move_time, collect_time,"
    "                    collected, due_at) "
    "SELECT match_id, number, scholar_id, text, refusal, move_time, to_collect, id IS NOT NULL,"
    "       (SELECT play_time()) + CASE WHEN id IS NULL THEN to_collect"
    "                                   ELSE coalesce(time_left, move_time) END "
    "FROM (SELECT *, (SELECT kind FROM scholar WHERE id = scholar_id) FROM both_lists"
    "      WHERE id IS NULL OR refusal IS NOT NULL OFFSET 0) asked "
    "JOIN clocks c USING (kind),"
    /* A defender did not choose the time of a challenge, so it has a week to come. */
    "LATERAL (SELECT CASE WHEN scholar_id <> (SELECT challenger FROM challenge)"
    "    AND c.collect_time < interval '7 days' THEN interval '7 days' ELSE c.collect_time END"
    "    AS to_collect) allowed ORDER BY place";

enum { MATCHES, PROMPT_MATCH, NUMBER, SCHOLAR, TEXT, REFUSAL, PROMPT_COLUMNS };

static void add_prompt(const ScgColumns *columns, const ScgJob *job, const Scg__Prompt *prompt)
{
    g_autofree char *refusal =
        *prompt->refusal != '\0' ? scg_storable_text(prompt->refusal, MAX_REFUSAL_BYTES) : NULL;
    scg_array_add_int(columns->at[PROMPT_MATCH], job->match.id);
    scg_array_add_int(columns->at[NUMBER], (gint64)prompt->number);
    scg_array_add_int(columns->at[SCHOLAR], scg_job_entrant(job, prompt->seat)->scholar_id);
    scg_array_add_text(columns->at[TEXT], prompt->text);
    scg_array_add_text(columns->at[REFUSAL], refusal);
}

bool scg_parking_store(ScgDb *db, const GPtrArray *jobs, GError **error)
{
    g_auto(ScgColumns) states = scg_columns_new(2);
    g_auto(ScgColumns) prompts = scg_columns_new(PROMPT_COLUMNS);
    for (guint i = 0; i < jobs->len; i++) {
        const ScgJob *job = jobs->pdata[i];
        const Scg__Parked *parked = job->result->result->parked;
        g_autofree char *state = g_base64_encode(parked->state.data, parked->state.len);
        scg_array_add_int(states.at[0], job->match.id);
        scg_array_add_text(states.at[1], state);
        scg_array_add_int(prompts.at[MATCHES], job->match.id);
        for (size_t k = 0; k < parked->n_prompts; k++)
            add_prompt(&prompts, job, parked->prompts[k]);
    }
    return scg_columns_run(db, STORE_STATES, &states, error) &&
           scg_columns_run(db, STORE_PROMPTS, &prompts, error);
}

static void answer_free(void *data)
{
    Scg__Answer *answer = data;
    if (answer->reply_case == SCG__ANSWER__REPLY_VALUE)
        g_free(answer->value);
    g_free(answer);
}

static Scg__Answer *answer_new(gint64 number, const char *outcome, const char *value)
{
    Scg__Answer *answer = g_new(Scg__Answer, 1);
    scg__answer__init(answer);
    answer->prompt = (guint64)number;
    if (g_str_equal(outcome, "answered")) {
        answer->reply_case = SCG__ANSWER__REPLY_VALUE;
        answer->value = g_strdup(value);
        return answer;
    }
    answer->reply_case = SCG__ANSWER__REPLY_LAPSE;
    answer->lapse = g_str_equal(outcome, "timeout")   ? SCG__LAPSE__LAPSE_TIMEOUT
                    : g_str_equal(outcome, "crashed") ? SCG__LAPSE__LAPSE_CRASHED
                    : g_str_equal(outcome, "no-show") ? SCG__LAPSE__LAPSE_NO_SHOW
                                                      : SCG__LAPSE__LAPSE_OURS;
    return answer;
}

static ScgResumption *resumption_new(gint64 match_id, const char *state)
{
    ScgResumption *resumption = g_new(ScgResumption, 1);
    resumption->match_id = match_id;
    resumption->state.data = g_base64_decode(state, &resumption->state.len);
    resumption->answers = g_ptr_array_new_with_free_func(answer_free);
    return resumption;
}

void scg_resumption_free(ScgResumption *resumption)
{
    if (resumption == NULL)
        return;
    g_free(resumption->state.data);
    g_ptr_array_unref(resumption->answers);
    g_free(resumption);
}

GHashTable *scg_parking_load(ScgDb *db, const GArray *match_ids, GError **error)
{
    /* One statement, so that the answers are those since this very state. */
    static const char sql[] =
        "SELECT match_id, NULL AS number, NULL::outcome, encode(state, 'base64') FROM parked_match "
        "WHERE match_id = ANY ($1::bigint[]) "
        "UNION ALL "
        "SELECT match_id, number, outcome, answer FROM prompt "
        "WHERE match_id = ANY ($1::bigint[]) AND NOT taken AND outcome IS NOT NULL "
        "ORDER BY match_id, number NULLS FIRST";
    g_autoptr(GString) ids = g_string_new(NULL);
    for (guint i = 0; i < match_ids->len; i++)
        scg_array_add_int(ids, g_array_index(match_ids, gint64, i));
    g_autoptr(PGresult) rows = scg_db_query(db, sql, SCG_ARGS(scg_array_text(ids)), error);
    if (rows == NULL)
        return NULL;

    GHashTable *table = g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL,
                                              (GDestroyNotify)scg_resumption_free);
    for (int row = 0; row < PQntuples(rows);) {
        ScgResumption *match = resumption_new(scg_db_int(rows, row, 0), scg_db_text(rows, row, 3));
        g_hash_table_insert(table, &match->match_id, match);
        for (row++; row < PQntuples(rows) && scg_db_text(rows, row, 1) != NULL; row++)
            g_ptr_array_add(match->answers,
                            answer_new(scg_db_int(rows, row, 1), scg_db_text(rows, row, 2),
                                       scg_db_text(rows, row, 3)));
    }
    return table;
}

void scg_resumption_fill(const ScgResumption *resumption, Scg__MatchTask *task)
{
    task->state = resumption->state;
    task->answers = (Scg__Answer **)resumption->answers->pdata;
    task->n_answers = resumption->answers->len;
}
